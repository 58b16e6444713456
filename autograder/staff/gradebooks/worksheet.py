"""Moodle's download has no times. Its worksheet has them, with extensions and drafts."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from autograder.assignment.course import Deadline
from autograder.staff.gradebooks.layout import Person
from autograder.staff.intake.times import looks_like_a_time, read_time
from autograder.staff.ledger.actions import Change, Decisions, Key
from autograder.staff.marks import lateness
from autograder.staff.marks.basis import basis_for
from autograder.staff.marks.results import FinalResult

# In English it is "Draft (not submitted)". No other status has brackets.
_DRAFT = re.compile(r"(?i)draft\b.*|[^\d(\uff08]+[(\uff08][^\d]+[)\uff09]")

_LARGEST_ZONE_OFFSET = timedelta(hours=14)


def about_work(
    result: FinalResult, people: Sequence[Person], deadline: Deadline
) -> dict[str, object]:
    """`people` are the student, or the members of the group."""
    statuses = [status for person in people for status in _statuses(person)]
    extensions = [
        re.split("[:\uff1a] ", piece, maxsplit=1)[-1]
        for status in statuses
        for piece in status.split(" - ")[1:]
        if looks_like_a_time(piece)
    ]
    dues = [*extensions, *(person.due for person in people if person.due.strip("- "))]
    unread = [text for text in dues if read_time(text) is None]
    # In another language, we cannot tell a due date from the worksheet's other dates.
    unnamed = (cell for person in people for cell in person.unnamed if " - " not in cell)
    unread += [cell for cell in unnamed if looks_like_a_time(cell) and read_time(cell)]
    return {
        "work": basis_for(Key("time"), result),
        "is_draft": any(_DRAFT.fullmatch(status.split(" - ")[0]) for status in statuses),
        "is_newer": _has_newer_work(result, people, deadline),
        "due": _latest(dues),
        "unread_due": unread[0] if unread else None,
        "unread_time": None if _latest([p.submitted for p in people]) else people[0].submitted,
    }


def _has_newer_work(result: FinalResult, people: Sequence[Person], deadline: Deadline) -> bool:
    """Whether they handed in after this work came. A time in the future shows nothing."""
    if (time := _latest([person.submitted for person in people])) is None:
        return False
    received = datetime.fromisoformat(result["attempts"][-1]["received"])
    if deadline.zone is None:
        received += _LARGEST_ZONE_OFFSET
    return received < lateness.moment_in(deadline, time) <= datetime.now(timezone.utc)


def _statuses(person: Person) -> list[str]:
    """In another language, it is one of the cells after the name."""
    if person.status:
        return [person.status]
    after_the_name = person.unnamed[2:]
    return [cell for cell in after_the_name if cell and "@" not in cell][:1]


def _latest(texts: Sequence[str]) -> str | None:
    return max((moment.isoformat() for moment in map(read_time, texts) if moment), default=None)


def new_time(result: FinalResult, people: Sequence[Person], decisions: Decisions) -> list[Change]:
    """A time belongs to the work that was graded when it was read."""
    key, time = Key("time", result["student"]), _latest([person.submitted for person in people])
    basis, sides = basis_for(key, result), decisions.sides(key)
    if time is None or result["submitted"] or result["sent_by_hand"]:
        return []
    if any((each.value, each.basis) == (time, basis) for each in decisions.history(key)):
        return []
    if same_work := [side for side in sides if side.basis == basis]:
        is_earlier = time < min(side.value for side in same_work)
        if is_earlier and not result["days_late"]:
            return []  # An older worksheet, which changes nothing.
        return [Change(key, time, basis, seen=())]  # Both times stand, until a person chooses.
    if sides and time <= min(side.value for side in sides):
        return []  # The worksheet is older than the work.
    return [Change(key, time, basis)]
