"""Turns a solution into its starter, by emptying what lies between the markers."""

import re

from autograder.assignment.course import Course
from autograder.assignment.resources import DATA, IS_STAFF, our_module
from autograder.common.errors import UsageError

_BEGIN, _END = "# BEGIN SOLUTION", "# END SOLUTION"
_LOOKS_LIKE_A_MARKER = re.compile(r"#+\W*(BEGIN|END|START)\W*SOL|#.*\bSOLUTION\b", re.IGNORECASE)
STUB = "# TODO: replace the next line with your code.\nraise NotImplementedError"
_ACES_RULE = "    - In this course, you may count every ace as 1, whatever soft_aces is.\n"


def starter(part: str, course: Course | None = None) -> str:
    """A kit has no solutions, and keeps a spare copy of each starter."""
    if not IS_STAFF:
        return (DATA / "starters" / f"{part}.py").read_text(encoding="utf-8")
    text = starter_of(our_module(part), f"solutions/blackjack/{part}.py")
    return with_rules(text, course) if course else text


def with_rules(source: str, course: Course) -> str:
    """A docstring must say all that the checks ask, and all that they allow."""
    added = _ACES_RULE * course.aces_may_count_one
    return re.sub(r"(?m)^    - With soft_aces=False.*\n", rf"\g<0>{added}", source)


def starter_of(source: str, name: str) -> str:
    """A marker that is unmatched or mistyped is an error, since it could leak an answer."""
    kept: list[str] = []
    opened_at = 0
    for number, line in enumerate(source.splitlines(keepends=True), 1):
        marker = line.strip()
        if marker == _BEGIN and not opened_at:
            opened_at, indent = number, line[: line.index("#")]
            kept += [f"{indent}{stub}\n" for stub in STUB.splitlines()]
        elif marker == _END and opened_at:
            opened_at = 0
        elif _LOOKS_LIKE_A_MARKER.search(line):
            raise UsageError(f"{name}, line {number}: unmatched or mistyped marker {marker!r}.")
        elif not opened_at:
            kept.append(line)
    if opened_at:
        raise UsageError(f"{name}, line {opened_at}: this {_BEGIN} has no {_END}.")
    return "".join(kept)


def solved(source: str) -> str:
    """The solution as a student is given it, without the markers."""
    lines = source.splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() not in (_BEGIN, _END))
