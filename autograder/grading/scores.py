"""Turns verdicts into marks."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.grading.check_run import Verdicts
from autograder.grading.collection import Check
from autograder.grading.verdicts import Verdict


class CheckScore(NamedTuple):
    check: Check
    verdict: Verdict
    score: Fraction
    max_score: Fraction


Scores = dict[str, list[CheckScore]]  # By part.


def score_parts(course: Course, parts: Sequence[str], verdicts: Verdicts) -> Scores:
    return {
        part: _score_part(
            course.points[part], {c: v for c, v in verdicts.items() if c.part == part}
        )
        for part in parts
    }


def _score_part(points: float, verdicts: Verdicts) -> list[CheckScore]:
    """A part's points are shared out by weight among the checks that were not skipped."""
    weights = {c: Fraction(0 if v.status == "skipped" else c.points) for c, v in verdicts.items()}
    unit = Fraction(points) / (sum(weights.values()) or 1)
    scores = []
    for check, verdict in verdicts.items():
        most = unit * weights[check]
        scores.append(CheckScore(check, verdict, most * (verdict.status == "passed"), most))
    return scores
