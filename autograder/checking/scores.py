"""Turns verdicts into marks."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.checking.check_run import Verdicts
from autograder.checking.collection import Check
from autograder.checking.verdicts import Verdict


class CheckScore(NamedTuple):
    check: Check
    verdict: Verdict
    score: Fraction
    max_score: Fraction


Scores = dict[str, list[CheckScore]]  # By part.


def score_parts(
    course: Course, parts: Sequence[str], verdicts: Verdicts, credits: Mapping[str, float]
) -> Scores:
    """Each check's marks. `credits` has, by part, the share that a failed check earns."""
    return {
        part: _score_part(
            course.marked[part],
            {c: v for c, v in verdicts.items() if c.part == part},
            credits.get(part, 0),
        )
        for part in parts
    }


def _score_part(points: float, verdicts: Verdicts, credit: float) -> list[CheckScore]:
    """A part's points are shared out by weight among the checks that were not skipped."""
    weights = {c: Fraction(0 if v.status == "skipped" else c.points) for c, v in verdicts.items()}
    unit = Fraction(points) / (sum(weights.values()) or 1)
    scores = []
    for check, verdict in verdicts.items():
        most = unit * weights[check]
        share = (
            1
            if verdict.status == "passed"
            else Fraction(verdict.share or credit).limit_denominator()
        )
        scores.append(CheckScore(check, verdict, most * share, most))
    return scores
