"""Turns a solution into its starter, by emptying what lies between the markers."""

import re

from autograder.common.errors import UsageError

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
_LOOKS_LIKE_A_MARKER = re.compile(r"#+\W*(BEGIN|END|START)\W*SOL|#.*\bSOLUTION\b", re.IGNORECASE)
STUB = "# TODO: replace the next line with your code.\nraise NotImplementedError"


def starter_of(source: str, name: str) -> str:
    """The source with a TODO in place of each solution.

    An unmatched or mistyped marker is an error, since it could leak an answer.
    """
    kept: list[str] = []
    opened_at = 0
    for number, line in enumerate(source.splitlines(keepends=True), 1):
        marker = line.strip()
        if marker == BEGIN and not opened_at:
            opened_at, indent = number, line[: line.index("#")]
            kept += [f"{indent}{stub}\n" for stub in STUB.splitlines()]
        elif marker == END and opened_at:
            opened_at = 0
        elif _LOOKS_LIKE_A_MARKER.search(line):
            raise UsageError(f"{name}, line {number}: unmatched or mistyped marker {marker!r}.")
        elif not opened_at:
            kept.append(line)
    if opened_at:
        raise UsageError(f"{name}, line {opened_at}: this {BEGIN} has no {END}.")
    return "".join(kept)


def solved(source: str) -> str:
    """The solution as a student is given it, without the markers."""
    lines = source.splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() not in (BEGIN, END))
