"""Keeps hidden inputs and answers hidden. Whatever goes to a student is made from `for_student`."""

from collections.abc import Sequence

from autograder.wording.results import CheckResult, PartResult

_HIDDEN = "This fails on an input that your kit lacks. Try other inputs of this kind yourself."
_OUR_FAULT = "This is a problem in the grader, and not in your code."


def for_student(parts: Sequence[PartResult]) -> list[PartResult]:
    return [_without_answers(part) for part in parts]


def _without_answers(part: PartResult) -> PartResult:
    """A repair's patch is a piece of a solution."""
    repair = part["repair"]
    return {
        **part,
        "repair": {"lines": repair["lines"]} if repair else None,
        "checks": [_without_run(check) for check in part["checks"]],
    }


def _without_run(check: CheckResult) -> CheckResult:
    """A failure of our own may also have happened on a hidden input, and may quote it."""
    if not check["hidden"] and check["status"] != "error":
        return check
    return {
        **check,
        "message": _OUR_FAULT if check["status"] == "error" else _HIDDEN,
        "explanation": "",
        "edge": "",
        "calls": [],
        "example": "",
        "printed": "",
        "trace": [],
        "steps": "",
    }
