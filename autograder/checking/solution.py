"""What the solution gives for a piece of code, and whether a student's value equals that.

Staff run the solution, in a worker of its own. A kit has only the values that `release` recorded.
"""

import math
from collections.abc import Sequence
from typing import Any

from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import Assignment
from autograder.common.errors import GraderFault
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Request, Stopped
from autograder.sandbox.worker.lab import Lab
from autograder.source.program import solution_of

RAISES = "raises"
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}", "dict": "{}", "items": "[]"}
_LONGEST_TEXT = 200
_TYPING_ERRORS = ("NameError", "SyntaxError", "AttributeError", "TypeError")
recorded: dict[
    Assignment, dict[str, Any]
] = {}  # All that the solution has been asked, by the code.


@Probe
def value_of(lab: Lab, code: str, seed: int) -> Any:
    lab.reset()
    lab.chance.ordinary(seed)
    return lab.comparable(lab.run_example(code))


def expected_values(course: Course, part: str, codes: Sequence[str]) -> list[Any]:
    assignment = course.assignment
    if assignment.has_solutions:
        known = recorded.setdefault(assignment, {})
        if new := [code for code in dict.fromkeys(codes) if code not in known]:
            known |= _record(assignment, part, new)
    else:
        known = assignment.table("recorded")
    for code in codes:
        if code not in known:
            raise GraderFault(f"no value is recorded for {code!r}: a check's texts must not vary")
    return [known[code] for code in codes]


def _record(assignment: Assignment, part: str, codes: list[str]) -> dict[str, Any]:
    """Twice, with other random numbers, since a value that varies is nothing to mark by."""
    first, second = (_solutions_values(assignment, part, codes, seed) for seed in (1, 2))
    for code, one, other in zip(codes, first, second, strict=True):
        if not is_equal(one, other):
            raise GraderFault(
                f"the solution's answer to {code!r} differs from run to run: "
                f"{as_text(one)}, and then {as_text(other)}"
            )
        if _has_unknown(one):
            raise GraderFault(
                f"{code!r} gives {as_text(one)}, which cannot be compared. End it with a call "
                "that gives a number, a text, a list or the like"
            )
    return dict(zip(codes, first, strict=True))


def _solutions_values(assignment: Assignment, part: str, codes: list[str], seed: int) -> list[Any]:
    from autograder.sandbox.subprocess_runner import SubprocessRunner

    course, values = default_course(assignment), list[Any]()
    program = solution_of(course)
    with SubprocessRunner(course.limits) as runner:
        while len(values) < len(codes):  # An answer ends early after many exceptions.
            cases = [(code, seed) for code in codes[len(values) :]]
            try:
                values += runner.run(Request(program, part, value_of, cases))
            except Stopped as stopped:
                code = cases[stopped.progress.case or 0][0]
                raise GraderFault(
                    f"the solution was stopped ({stopped.cause}) on {code!r}"
                ) from None
        if runner.incidents.left_out:
            place, reason = next(iter(runner.incidents.left_out.items()))
            raise GraderFault(f"the solution fails at {program.quote(place)} -- {reason}")
    for code, value in zip(codes, values, strict=True):
        if isinstance(value, Raised) and _is_a_mistake(value):
            raise GraderFault(f"on the solution, {code!r} raises {value}")
    return [[RAISES, each.kinds[0]] if isinstance(each, Raised) else each for each in values]


def _is_a_mistake(raised: Raised) -> bool:
    """The author's own, in the text of the check or in the solution."""
    is_in_the_text = not raised.places and any(map(raised.is_a, _TYPING_ERRORS))
    return is_in_the_text or any(map(raised.is_a, ("NameError", "NotImplementedError")))


def _has_unknown(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    kind, content = value
    if kind == "dict":
        return any(_has_unknown(each) for pair in content for each in pair)
    return kind == "unknown" or (kind in _BRACKETS and any(map(_has_unknown, content)))


def is_equal(got: Any, expected: Any) -> bool:
    """As Python's == has it, except that floats may differ by rounding."""
    if isinstance(got, float) or isinstance(expected, float):
        if not isinstance(got, int | float) or not isinstance(expected, int | float):
            return False
        if str(got) == str(expected):  # Also for nan.
            return True
        is_in_range = max(abs(got), abs(expected)) < 1e300
        return is_in_range and math.isclose(got, expected, rel_tol=1e-9, abs_tol=1e-12)
    if not isinstance(got, list) or not isinstance(expected, list):
        return bool(got == expected)
    (kind, content), (right_kind, right) = got, expected
    if kind != right_kind or kind not in _BRACKETS or len(content) != len(right):
        return got == expected
    if kind == "dict":
        content, right = ([["tuple", pair] for pair in each] for each in (content, right))
    if kind in ("set", "dict"):
        content, right = (sorted(each, key=_order) for each in (content, right))
    return all(map(is_equal, content, right))


def _order(value: Any) -> tuple[Any, ...]:
    """Any order will do in which equal values, such as 1 and 1.0, have the same place."""
    if isinstance(value, int | float):
        return 0, value
    if isinstance(value, list) and value[0] == "tuple":
        return 1, [_order(each) for each in value[1]]
    return 2, repr(value)


def as_text(value: Any) -> str:
    text = _written_out(value)
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."


def _written_out(value: Any) -> str:
    if not isinstance(value, list):
        return repr(value)
    kind, content = value
    if kind not in _BRACKETS:
        return str(content)
    if kind == "dict":
        items = [f"{_written_out(key)}: {_written_out(each)}" for key, each in content[:100]]
    else:
        items = [_written_out(each) for each in content[:100]]
    inside = ", ".join(items)
    if kind == "tuple" and len(items) == 1:
        inside += ","
    if kind == "set" and not items:
        return "set()"
    text = _BRACKETS[kind][0] + inside + _BRACKETS[kind][1]
    return f"an iterator over {text}" if kind == "items" else text
