"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Iterable
from datetime import datetime

from autograder.assignment.course import Deadline
from autograder.feedback.results import tidy

_DAY = 24 * 60 * 60


def extension_for(deadline: Deadline, known_as: Iterable[str]) -> str | None:
    """The key in [extensions] that names this student, by id or by name."""
    names = {name.casefold() for name in known_as}
    return next((key for key in deadline.extensions if key.casefold() in names), None)


def days_late(deadline: Deadline, submitted: datetime, known_as: Iterable[str]) -> int:
    """Each 24 hours, or part of them. A time without a zone is taken to be in the course's."""
    key = extension_for(deadline, known_as)
    due = deadline.extensions[key] if key else deadline.due
    if due is None:
        return 0
    moment = submitted if submitted.tzinfo else submitted.replace(tzinfo=deadline.zone)
    seconds = moment.timestamp() - due.timestamp()
    return 0 if seconds <= 60 * deadline.grace_minutes else math.ceil(seconds / _DAY)


def penalty(deadline: Deadline, days: int, earned: float) -> float:
    return tidy(earned * min(days * deadline.percent_per_day, deadline.max_percent) / 100)
