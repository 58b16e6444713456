"""Checks for the page. The words are the terminal's; only their layout is the page's own."""

from autograder.checking.replay import Replay, Step
from autograder.sandbox.worker.observer import EXAMPLE
from autograder.source.program import Program
from autograder.student.browser import replies
from autograder.student.browser.work import Texts, as_bytes, course, workspace_of
from autograder.student.workspace import Workspace
from autograder.wording import terminal
from autograder.wording.achievements import Achievement
from autograder.wording.hints import Ladder, ladder_for
from autograder.wording.report import Report
from autograder.wording.results import CheckResult
from autograder.wording.stages import totals
from autograder.wording.traces import ending, steps_to_show


class _Last:
    """What `check` found, for `locate` and `tests` to go on from."""

    workspace: Workspace
    report: Report


def check(files: Texts, parts: list[str]) -> replies.Report:
    _Last.workspace = workspace_of(as_bytes(files))
    _Last.report = _Last.workspace.check(parts)
    return _laid_out(_Last.report, _Last.workspace)


def locate() -> replies.Report:
    """The same report, with the line to look at."""
    return _laid_out(_Last.workspace.locate(_Last.report), _Last.workspace)


def tests() -> replies.OwnTests:
    about = _Last.workspace.own_tests(_Last.report, "the lesson on testing")
    heading = terminal.OWN_TEST_FAILS if about.has_failure else ""
    return {"heading": heading, "paragraphs": about.paragraphs}


def warm_up(name: str, source: str) -> replies.Report:
    return _laid_out(workspace_of({}).warm_up(name, source, f"{name}.py"))


def run(files: Texts, name: str, source: str) -> replies.Ran:
    printed, error, line = workspace_of(as_bytes(files)).run(name, source)
    return {"printed": printed, "error": error, "line": line}


def _laid_out(report: Report, workspace: Workspace | None = None) -> replies.Report:
    """A warm-up needs no workspace, as it finishes nothing."""
    result, program = report.result, report.inquiry.program
    first = terminal.first_to_fix(result)
    achievement = workspace.achievement(report) if workspace else Achievement()
    return {
        "result": result,
        "totals": list(totals(result, workspace.stage_view if workspace else None)),
        "achievement": achievement.text,
        "finished": achievement.parts,
        "standings": {part["name"]: terminal.standing(part) for part in result["parts"]},
        "uses": {part["name"]: _parts_used_by(part["name"], program) for part in result["parts"]},
        "statusWords": terminal.STATUS_WORDS,
        "failure": _failure(*first, report) if first else None,
    }


def _parts_used_by(part: str, program: Program) -> list[str]:
    """Directly or not, and with the part itself. An edit to any of them can change its marks."""
    found = [part]
    for module in found:
        found += [each for each in program.modules_used_by(module) if each not in found]
    return [module for module in found if module in course().points]


def _failure(part: str, check: CheckResult, report: Report) -> replies.Failure:
    program, replay = report.inquiry.program, report.replay_of(check)
    has_hints = part in course().points and not check["waiting_on"]
    ladder = ladder_for(report, part, check) if has_hints else Ladder("", ())
    return {
        "part": part,
        "check": check,
        "heading": terminal.heading(part, check),
        "sequence": terminal.marked_calls(check),
        "faults": next(p["faults"] for p in report.result["parts"] if p["name"] == part),
        "calls": list(terminal.chain_of_calls(check["trace"])),
        "advice": terminal.advice_for(check),
        "hints": list(ladder.texts),
        "hintsAreFor": ladder.subject,
        "plan": [(step.letter, step.text) for step in ladder.plan.steps] if ladder.plan else [],
        "steps": steps_of(replay, program),
        "ending": " ".join(ending(replay, program)),
    }


def steps_of(replay: Replay, program: Program) -> list[replies.Step]:
    return [_step(step, replay.code, program) for step in steps_to_show(replay, program)]


def _step(step: Step, example: str, program: Program) -> replies.Step:
    module, line = step.place
    is_typed = module == EXAMPLE
    return {
        "number": step.number,
        "file": "" if is_typed else program.origin(module),
        "line": line,
        "code": example.split("\n")[line - 1] if is_typed else program.line(step.place),
        "call": step.call,
        "state": step.state,
        "changed": list(step.changes),
        "returned": "" if step.returned == "None" else step.returned,
        "raised": "" if step.raised == "TooManyLines" else step.raised,
    }
