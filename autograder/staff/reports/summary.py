"""Figures about a whole class."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.feedback.results import Result, checks_of
from autograder.grading.verdicts import SETTLED

BANDS = 10


def who(result: Result) -> str:
    name = result.get("name")
    return f"{name} ({result['student']})" if name else result["student"]


def spread(results: Sequence[Result]) -> str:
    scores = [result["score"] for result in results]
    return (
        f"Out of {results[0]['max_score']:g}: median {statistics.median(scores):g}, "
        f"mean {statistics.mean(scores):.1f}, lowest {min(scores):g}, highest {max(scores):g}."
    )


def common_mistakes(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Each mistake with the students who made it, commonest first."""
    made: dict[str, list[Result]] = {}
    for result in results:
        for mistake in {check["mistake"] for check in checks_of(result) if check["mistake"]}:
            made.setdefault(mistake, []).append(result)
    return sorted(made.items(), key=lambda item: (-len(item[1]), item[0]))


def histogram(results: Sequence[Result]) -> list[int]:
    """Full marks have a column of their own."""
    bands = [int(BANDS * result["score"] / (result["max_score"] or 1)) for result in results]
    return [bands.count(band) for band in range(BANDS + 1)]


def pass_rates(results: Sequence[Result]) -> Iterator[tuple[str, list[tuple[str, float]]]]:
    """For each part, its checks' titles with the share of students who pass."""
    for parts in zip(*(result["parts"] for result in results), strict=True):
        columns = zip(*(part["checks"] for part in parts), strict=True)
        rates = [
            (c[0]["title"], statistics.mean(e["status"] in SETTLED for e in c)) for c in columns
        ]
        yield parts[0]["name"], rates


class Pair(NamedTuple):
    one: Result
    other: Result | None  # None for the solutions.
    share: float
    page: str  # Empty if it has none.


def similar_pairs(results: Sequence[Result]) -> list[Pair]:
    """Each once, the most alike first. Only the first hundred get a page."""
    by_student = {result["student"]: result for result in results}
    found: dict[object, tuple[Result, Result | None, float]] = {}
    for result in results:
        for likeness in result.get("similar", ()):
            names = tuple(sorted((result["student"], likeness["to"])))
            found.setdefault(names, (result, by_student.get(likeness["to"]), likeness["share"]))
    ranked = sorted(found.values(), key=lambda pair: -pair[2])
    return [
        Pair(one, other, share, f"{one['page']}--{other['page'] if other else ''}" * (number < 100))
        for number, (one, other, share) in enumerate(ranked)
    ]
