"""Figures about a whole class."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.checking.verdicts import SETTLED
from autograder.staff.marks.results import AutoResult
from autograder.wording.results import Result, checks_of

BANDS = 10
_MOST_PAGES = 100


def spread(results: Sequence[Result]) -> str:
    scores = [result["score"] for result in results]
    return (
        f"On the checks, out of {results[0]['max_score']:g}: median {statistics.median(scores):g}, "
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
    one: AutoResult
    other: AutoResult | None  # None for the solutions.
    share: float
    page: str  # Empty if it has none.
    parts: list[str]  # If only these are alike.


def similar_pairs(results: Sequence[AutoResult]) -> list[Pair]:
    """Each similar pair once, the most alike first. Only the first hundred get a page."""
    by_student = {result["student"]: result for result in results}
    found: dict[object, Pair] = {}
    for result in results:
        for likeness in result["similar"]:
            other = by_student.get(likeness["to"])
            page = f"{result['page']}--{other['page'] if other else ''}"
            pair = Pair(result, other, likeness["share"], page, likeness.get("parts", []))
            found.setdefault(tuple(sorted((result["student"], likeness["to"]))), pair)
    ranked = sorted(found.values(), key=lambda pair: -pair.share)
    return [*ranked[:_MOST_PAGES], *(pair._replace(page="") for pair in ranked[_MOST_PAGES:])]
