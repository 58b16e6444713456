"""Checks for the page. The words are the terminal's; only their layout is the page's own."""

from typing import Any

from autograder.sandbox.worker.observer import EXAMPLE
from autograder.source.program import Program
from autograder.student.browser.work import Texts, as_bytes, course, workspace_of
from autograder.wording import terminal
from autograder.wording.hints import hints_for
from autograder.wording.report import Report
from autograder.wording.results import CheckResult
from autograder.wording.traces import ending, steps_to_show

_last: dict[str, Any] = {}  # What `check` found, for `locate` and `tests` to go on from.


def check(files: Texts, parts: list[str]) -> dict[str, Any]:
    workspace = workspace_of(as_bytes(files))
    _last.update(workspace=workspace, report=workspace.check(parts))
    return _laid_out(_last["report"])


def locate() -> dict[str, Any]:
    """The same report, with the line to look at."""
    return _laid_out(_last["workspace"].locate(_last["report"]))


def tests() -> dict[str, Any]:
    about = _last["workspace"].own_tests(_last["report"], "the lesson on testing")
    heading = terminal.OWN_TEST_FAILS if about.has_failure else ""
    return {"heading": heading, "paragraphs": about.paragraphs}


def warm_up(name: str, source: str) -> dict[str, Any]:
    return _laid_out(workspace_of({}).warm_up(name, source, f"{name}.py"))


def run(files: Texts, name: str, source: str) -> dict[str, Any]:
    return workspace_of(as_bytes(files)).run(name, source)._asdict()


def _laid_out(report: Report) -> dict[str, Any]:
    result, program = report.result, report.inquiry.program
    first = terminal.first_to_fix(result)
    return {
        "result": result,
        "standings": {part["name"]: terminal.standing(part) for part in result["parts"]},
        "uses": {part["name"]: _parts_used_by(part["name"], program) for part in result["parts"]},
        "statusWords": terminal.STATUS_WORDS,
        "failure": first and _failure(*first, report),
    }


def _parts_used_by(part: str, program: Program) -> list[str]:
    """Directly or not, and with the part itself. An edit to any of them can change its marks."""
    found = [part]
    for module in found:
        found += [each for each in program.modules_used_by(module) if each not in found]
    return [module for module in found if module in course().points]


def _failure(part: str, check: CheckResult, report: Report) -> dict[str, Any]:
    program, replay = report.inquiry.program, report.replay_of(check)
    has_hints = part in course().points and not check["waiting_on"]
    return {
        "part": part,
        "check": check,
        "heading": terminal.heading(part, check),
        "calls": list(terminal.chain_of_calls(check["trace"])),
        "advice": terminal.advice_for(check),
        "hints": hints_for(program.assignment, part, check if program.is_started(part) else None)
        if has_hints
        else [],
        "steps": [
            {
                "number": step.number,
                "file": ""
                if (is_typed := step.place[0] == EXAMPLE)
                else program.origin(step.place[0]),
                "line": step.place[1],
                "code": replay.code.split("\n")[step.place[1] - 1]
                if is_typed
                else program.line(step.place),
                "call": step.call,
                "state": step.state,
                "changed": list(step.changes),
                "returned": "" if step.returned == "None" else step.returned,
                "raised": "" if step.raised == "TooManyLines" else step.raised,
            }
            for step in steps_to_show(replay)
        ],
        "ending": " ".join(ending(replay, program)),
    }
