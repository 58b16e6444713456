"""The edge of a fault: the nearest input that works, and what the failing inputs share."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from autograder.checking.verdicts import Call, Input, Verdict

_MOST_CASES = 200  # Of one table. The first are the smallest.
_MOST_COMPARED, _LONGEST = 40, 90
_VALUE = re.compile(r"-?\w+")


class Edge(NamedTuple):
    wrong: str
    right: str  # Empty if none is near.
    shared: str  # A trait of each wrong input of this check, or empty.


def edge_of(verdict: Verdict, of_part: Iterable[Verdict]) -> Edge | None:
    """`of_part` has the verdicts of all the part's checks, since any may have a near input."""
    wrong = _inputs([verdict], are_right=False)
    said = verdict.example if isinstance(verdict.example, Call) else ""
    words = "; ".join(verdict.example.code.split("\n")) if isinstance(verdict.example, Call) else ""
    shown = next((each for each in wrong if each.words in (said, words)), None)
    if shown is None or verdict.replaced or verdict.hidden:
        return None
    name = _function_of(shown)
    right = [each for each in _inputs(of_part, are_right=True) if _function_of(each) == name]
    wrong = [each for each in wrong if _function_of(each) == name]
    return Edge(shown.words, _nearest(shown, right), _shared(wrong, right))


def _inputs(verdicts: Iterable[Verdict], are_right: bool) -> list[Input]:
    found: list[Input] = []
    for cases, rightness, describe in (each for verdict in verdicts for each in verdict.tried):
        chosen = [
            c for c, share in zip(cases, rightness, strict=False) if (share == 1) == are_right
        ]
        if describe:
            found += map(describe, chosen[: _MOST_CASES if are_right else None])
    return found


def _function_of(case: Input) -> str:
    """What the last statement calls first."""
    return case.words.rpartition("; ")[2].partition("(")[0]


def _nearest(wrong: Input, right: list[Input]) -> str:
    """Only one that has most of the wrong input in it."""
    pieces, values = _pieces(wrong.words), set(_VALUE.findall(wrong.words))

    def distance(case: Input) -> tuple[int, int, int]:
        others = _pieces(case.words)
        gap = abs(_sum_of_numbers(case) - _sum_of_numbers(wrong))
        return (pieces - others).total() + (others - pieces).total(), gap, len(case.words)

    likely = sorted(right, key=lambda case: len(values ^ set(_VALUE.findall(case.words))))
    best = min(likely[:_MOST_COMPARED], key=distance, default=None)
    if best is None or max(len(best.words), len(wrong.words)) > _LONGEST:
        return ""
    return best.words if distance(best)[0] <= max(pieces.total() * 2 // 3, 6) else ""


def _sum_of_numbers(case: Input) -> int:
    return sum(map(int, re.findall(r"-?\b\d{1,9}\b", case.words)))


def _pieces(words: str) -> Counter[str]:
    """Its values, and each pair of neighbours, so that their order counts a little."""
    values = _VALUE.findall(words)
    return Counter([*values, *map("{} {}".format, values, values[1:])])


def _shared(wrong: list[Input], right: list[Input]) -> str:
    """A trait is worth naming if few of the right inputs have it."""
    if len(wrong) < 2 or len(right) < 2:
        return ""
    common = [trait for trait in wrong[0].traits if all(trait in each.traits for each in wrong)]
    among_right = Counter(trait for each in right for trait in each.traits)
    best = min(common, key=among_right.__getitem__, default="")
    return best if among_right[best] <= len(right) / 4 else ""
