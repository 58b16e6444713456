"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from autograder.assignment.course import Deadline
from autograder.common.errors import UsageError
from autograder.feedback.results import tidy
from autograder.staff import identity

_DAY = 24 * 60 * 60
Ids = Mapping[str, Sequence[str]]  # By hand-in.


def extensions_for(
    deadline: Deadline, ids: Ids, names: Mapping[str, str], members: Ids
) -> dict[str, str]:
    """Each student's key in [extensions], which names them by an id or by name.

    A member's extension is their whole group's.
    """
    found: dict[str, str] = {}
    for key in deadline.extensions:
        students, groups = _having(key, ids), _having(key, members)
        if not students and not groups:
            students = [s for s in names if identity.similar_name(key, names[s])]
        if len(students) > 1:
            raise UsageError(f"The extension for {key} fits {', '.join(students)}. Use an id.")
        for student in (*students, *groups):
            if deadline.extensions[found.setdefault(student, key)] != deadline.extensions[key]:
                raise UsageError(
                    f"The extensions for {found[student]} and {key} are for one student."
                )
    return found


def _having(wanted: str, ids: Ids) -> list[str]:
    wanted = identity.exact_id(wanted).casefold()
    return [s for s in ids if wanted in (identity.exact_id(each).casefold() for each in ids[s])]


def days_late(deadline: Deadline, submitted: datetime, known_as: Iterable[str]) -> int:
    """For someone who has each of these ids or names."""
    known = list(known_as)
    keys = (
        key
        for key in deadline.extensions
        if _having(key, {"": known}) or any(identity.similar_name(key, name) for name in known)
    )
    return min(days_late_with(deadline, submitted, key) for key in (None, *keys))


def days_late_with(deadline: Deadline, submitted: datetime, extension: str | None) -> int:
    """Each 24 hours, or part of them. A time without a zone is taken to be in the course's."""
    if deadline.due is None:
        return 0
    due = max(deadline.extensions[extension], deadline.due) if extension else deadline.due
    moment = submitted if submitted.tzinfo else submitted.replace(tzinfo=deadline.zone)
    seconds = int(moment.timestamp()) - due.timestamp()
    return 0 if seconds <= 60 * deadline.grace_minutes else math.ceil(seconds / _DAY)


def beyond_extension(deadline: Deadline, days: int, extension: str | None) -> int:
    """What is left of a count of days past the course's due date."""
    if extension is None or deadline.due is None:
        return days
    granted = (deadline.extensions[extension].timestamp() - deadline.due.timestamp()) / _DAY
    return max(days - max(round(granted), 0), 0)


def percent_off(deadline: Deadline, days: int) -> float:
    return min(days * deadline.percent_per_day, deadline.max_percent)


def penalty(deadline: Deadline, days: int, earned: float) -> float:
    return tidy(earned * percent_off(deadline, days) / 100)
