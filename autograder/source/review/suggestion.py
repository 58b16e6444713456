"""One suggestion of a review."""

import ast
from collections.abc import Container
from typing import NamedTuple

from autograder.source.facts import is_given
from autograder.source.faults.fault import Reading
from autograder.source.program import Place

# The most useful first. wording/reviews.toml has the words for each.
KINDS = (
    "rewritten", "private-field", "bare-except", "wide-except", "repeated-branches",
    "repeated-block", "counted-by-hand", "leftover-print", "unnamed-number", "unreachable",
    "never-ran", "if-returns-truth", "if-stores-truth",
    "compared-with-true", "no-effect", "unused-function",
    "unused-variable", "unused-result", "unused-field", "unused-import",
)  # fmt: skip


class Suggestion(NamedTuple):
    kind: str
    place: Place
    details: dict[str, object]
    lines: Container[int] = ()  # Others that would change, if it were followed.
    also: tuple[int, ...] = ()  # Lines with more of the same kind.

    def covers(self, place: Place) -> bool:
        return place == self.place or (place[0] == self.place[0] and place[1] in self.lines)


def suggest(
    reading: Reading, kind: str, line: int, lines: Container[int] = (), **details: object
) -> Suggestion:
    details["function"] = reading.function.name
    return Suggestion(kind, (reading.module, line), details, lines)


def is_own(reading: Reading, line: int) -> bool:
    """False for a line that came with the starter."""
    text = reading.program.line((reading.module, line))
    return not is_given(reading.program, reading.module, reading.function.name, text)


def is_elif(reading: Reading, node: ast.If) -> bool:
    parent = reading.parents[node]
    return isinstance(parent, ast.If) and parent.orelse == [node]


def lines_of(*statements: ast.stmt) -> set[int]:
    return {n for each in statements for n in range(each.lineno, (each.end_lineno or 0) + 1)}


def listed(numbers: list[int]) -> str:
    """Such as "3, 5 and 8"."""
    *others, last = map(str, sorted(set(numbers)))
    return f"{', '.join(others)} and {last}" if others else last
