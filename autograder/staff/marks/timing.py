"""One student's days late, from their time, their extensions and what markers typed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from autograder.assignment.course import Deadline
from autograder.staff.ledger.actions import Decisions, Key
from autograder.staff.marks import lateness
from autograder.staff.marks.basis import basis_for
from autograder.staff.marks.holds import Hold
from autograder.staff.marks.owners import Extension
from autograder.staff.marks.results import AutoResult


class Timing(NamedTuple):
    days: int | None  # None if no time is known.
    holds: list[Hold]
    worksheet_time: str | None
    replaced_time: str | None


def due_for(
    student: str, decisions: Decisions, deadline: Deadline, extensions: Sequence[Extension]
) -> datetime | None:
    granted = [each.until for each in extensions if student in each.owners]
    if moodles := (decisions.value(Key("worksheet", student)) or {}).get("due"):
        granted.append(lateness.moment_in(deadline, moodles))
    return lateness.due_with(deadline, granted)


def timing_of(
    result: AutoResult,
    typed: dict[str, Any] | None,
    decisions: Decisions,
    deadline: Deadline,
    extensions: Sequence[Extension],
) -> Timing:
    """`typed` is the days late that a marker gave. A sheet counts them from the course's due date,
    and the page from the student's own."""
    student = result["student"]
    time_key, days_key = Key("time", student), Key("days_late", student)
    readings = [side for side in decisions.sides(time_key) if side.value]
    times = sorted({each.value for each in readings if each.basis == basis_for(time_key, result)})
    replaced = None if times else max((each.value for each in readings), default=None)
    time = result["submitted"] or (times[0] if times else None)
    worksheet = decisions.value(Key("worksheet", student)) or {}
    due, reason = due_for(student, decisions, deadline, extensions), ""
    if typed and due and _was_for_another_date(typed, due):
        typed, reason = None, "its due date has changed since the days late were entered"

    def days_by(due: datetime | None) -> int | None:
        if typed and typed["counted_from"]:
            return int(typed["days"])
        if typed:
            return lateness.beyond_extension(deadline, typed["days"], due)[1]
        if time is None:
            return None
        return lateness.days_late(deadline, lateness.moment_in(deadline, time), due)

    def cost(days: int | None) -> float:
        return lateness.percent_off(deadline, days or 0)

    days, holds = days_by(due), []
    if len(times) > 1 and not typed:
        holds.append(Hold("two-times", time_key, (_shown(times[0]), _shown(times[-1]))))
    if due is None or not cost(1):
        return Timing(days, holds, times[0] if times else None, replaced)

    if days is None and (reason or not any(side.value for side in decisions.sides(days_key))):
        if reason := reason or _why_perhaps_late(result, worksheet, deadline, due, replaced):
            if due != deadline.due:
                reason += f". Count from their extension, {_shown(due.isoformat())}"
            holds.append(Hold("no-time", days_key, (reason,)))
        elif result["source"] == "moodle" and not result["sent_by_hand"]:
            holds.append(Hold("no-worksheet", days_key))
    if typed and not typed["counted_from"]:
        fewest, most = lateness.beyond_extension(deadline, typed["days"], due)
        if cost(fewest) != cost(most):
            counts = (f"{typed['days']:g}", str(fewest), str(most))
            holds.append(Hold("part-of-a-day", days_key, counts))
    if days and not typed and worksheet.get("unread_due"):
        holds.append(Hold("unread-extension", days_key, (worksheet["unread_due"],)))
    for each in (each for each in extensions if student in each.possible_owners):
        if cost(days_by(max(due, each.until))) < cost(days):
            holds.append(Hold("stray-extension", Key("extension", student, each.key), (each.key,)))
    return Timing(days, holds, times[0] if times else None, replaced)


def _was_for_another_date(typed: dict[str, Any], due: datetime) -> bool:
    if not typed["counted_from"]:
        return False
    then = datetime.fromisoformat(typed["counted_from"])
    return due < then or (due > then and typed["days"] > 0)


def _why_perhaps_late(
    result: AutoResult,
    worksheet: dict[str, Any],
    deadline: Deadline,
    due: datetime,
    replaced: str | None,
) -> str:
    received = lateness.moment_in(deadline, result["attempts"][-1]["received"])
    if deadline.due and deadline.due < received <= due:
        return ""  # It was here before their extension ended.
    if result["marked_late"]:
        return "the LMS calls this late, but gives no time"
    if {"unreadable-date", "unordered-attempts"} & {flag["kind"] for flag in result["flags"]}:
        return "its date cannot be read"
    if result["sent_by_hand"]:
        is_late = lateness.days_late(deadline, received, due)
        return "this was added by hand after the due date" if is_late else ""
    if worksheet.get("work") != basis_for(Key("time"), result):
        return ""  # No worksheet has been read since this work came.
    if worksheet["unread_time"] is not None:
        return f"the time in Moodle's worksheet cannot be read: “{worksheet['unread_time']}”"
    if replaced:
        return "the work has changed, but its time has not. A newer worksheet may have it"
    return ""


def _shown(time: str) -> str:
    return time[:16].replace("T", " ")
