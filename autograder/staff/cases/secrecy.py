"""Keeps hidden inputs hidden. Whatever goes to a student is made from `for_student`."""

from collections.abc import Sequence

from autograder.wording.results import CheckResult, PartResult

_HIDDEN = "This fails on an input that your kit lacks. Try other inputs of this kind yourself."
_OUR_FAULT = "The grader failed, not your code."


def for_student(parts: Sequence[PartResult]) -> list[PartResult]:
    return [{**part, "checks": [_without_run(c) for c in part["checks"]]} for part in parts]


def _without_run(check: CheckResult) -> CheckResult:
    """A failure of our own may also have happened on a hidden input, and may quote it."""
    if not check["hidden"] and check["status"] != "error":
        return check
    return {
        **check,
        "message": _OUR_FAULT if check["status"] == "error" else _HIDDEN,
        "explanation": "",
        "example": "",
        "printed": "",
        "trace": [],
        "steps": "",
    }
