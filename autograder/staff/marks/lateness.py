"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone

from autograder.assignment.course import Deadline
from autograder.wording.results import tidy

_DAY = timedelta(days=1)


def due_with(deadline: Deadline, extensions: Iterable[datetime]) -> datetime | None:
    """The latest of them. An extension never brings the due date forward."""
    return max([deadline.due, *extensions]) if deadline.due else None


def moment_in(deadline: Deadline, text: str) -> datetime:
    """A time without a zone is in the course's."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=deadline.zone or timezone.utc)


def days_late(deadline: Deadline, submitted: datetime, due: datetime | None) -> int:
    """Each day on the course's clock, or part of one. All of the due minute is on time."""
    if due is None:
        return 0
    minutes = submitted.timestamp() // 60 - due.timestamp() // 60
    if minutes <= deadline.grace_minutes:
        return 0
    # When the clocks go back, a later moment can show an earlier time.
    return max(math.ceil(_days_between(deadline, due, submitted)), 1)


def beyond_extension(deadline: Deadline, days: int, due: datetime | None) -> tuple[int, int]:
    """The fewest and the most days late that a count from the course's due date can mean.

    They differ if the extension ends part of the way through a day.
    """
    if due is None or deadline.due is None:
        return days, days
    left = days - _days_between(deadline, deadline.due, due)
    return max(math.floor(left), 0), max(math.ceil(left), 0)


def _days_between(deadline: Deadline, start: datetime, end: datetime) -> float:
    def on_the_clock(moment: datetime) -> datetime:
        local = moment.astimezone(deadline.zone or start.tzinfo)
        return local.replace(second=0, microsecond=0, tzinfo=None)

    return (on_the_clock(end) - on_the_clock(start)) / _DAY


def percent_off(deadline: Deadline, days: int) -> float:
    return min(days * deadline.percent_per_day, deadline.max_percent)


def penalty(deadline: Deadline, days: int, earned: float) -> float:
    return tidy(earned * percent_off(deadline, days) / 100)
