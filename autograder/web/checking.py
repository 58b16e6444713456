"""Checks for the page. The words are the terminal's; only their layout is the page's own."""

from typing import Any

from autograder.feedback import terminal
from autograder.feedback.hints import hints_for
from autograder.feedback.marking import examine, render
from autograder.feedback.own_tests import about_tests
from autograder.feedback.results import CheckResult, Result
from autograder.feedback.traces import ending, steps_to_show
from autograder.feedback.warm_ups import examine_warm_up, warm_up_named, warm_up_result
from autograder.grading.inquiry import Inquiry, with_slips
from autograder.grading.replay import Replay
from autograder.sandbox.browser_runner import BrowserRunner
from autograder.sandbox.worker.observer import EXAMPLE
from autograder.web.work import Texts, course, work_in

_last: dict[str, Any] = {}  # What `check` found, for `locate` and `tests` to go on from.


def check(files: Texts, parts: list[str]) -> dict[str, Any]:
    work, runner = work_in(files), BrowserRunner(course().limits)
    inquiry = examine(work, course(), runner, parts)
    result = render(work, course(), inquiry, runner.incidents, parts)
    _last.update(work=work, runner=runner, inquiry=inquiry, parts=parts, result=result)
    return _report(result, inquiry)


def locate() -> dict[str, Any]:
    """The same report, with the line to look at."""
    first, runner = terminal.first_to_fix(_last["result"]), _last["runner"]
    parts = [part for part in _last["inquiry"].failing_parts if first and part == first[0]]
    inquiry = with_slips(_last["inquiry"], runner, parts)
    result = render(_last["work"], course(), inquiry, runner.incidents, _last["parts"])
    return _report(result, inquiry)


def tests() -> list[str]:
    return about_tests(
        _last["work"], course(), _last["runner"], _last["result"], "the lesson on testing"
    )


def warm_up(name: str, source: str) -> dict[str, Any]:
    runner = BrowserRunner(course().limits)
    inquiry = examine_warm_up(warm_up_named(name, course()), source, f"{name}.py", course(), runner)
    return _report(warm_up_result(inquiry, runner), inquiry)


def _report(result: Result, inquiry: Inquiry) -> dict[str, Any]:
    first = terminal.first_to_fix(result)
    return {
        "result": result,
        "standings": {part["name"]: terminal.standing(part) for part in result["parts"]},
        "statusWords": terminal.STATUS_WORDS,
        "failure": first and _failure(*first, inquiry),
    }


def _failure(part: str, check: CheckResult, inquiry: Inquiry) -> dict[str, Any]:
    program = inquiry.program
    replay = next((r for c, r in inquiry.replays.items() if c.id == check["id"]), Replay())
    has_hints = part in course().points and not check["waiting_on"]
    return {
        "part": part,
        "check": check,
        "heading": terminal.heading(part, check),
        "calls": list(terminal.chain_of_calls(check["trace"])),
        "advice": terminal.advice_for(check),
        "hints": hints_for(part, check if program.is_started(part) else None) if has_hints else [],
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
