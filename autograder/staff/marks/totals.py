"""Adds the instructor's marks and lateness to the automatic marks."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from autograder.assignment.course import Course
from autograder.common.escaping import counted
from autograder.feedback.results import Result, has_error, tidy
from autograder.staff.marks import lateness
from autograder.staff.marks.history import History
from autograder.staff.marks.manual_marks import FILE_NAME, Entered


def add_up(
    results: Sequence[Result], entered: dict[str, Entered], history: History, course: Course
) -> tuple[list[Result], list[str]]:
    """The results with their totals, and what the instructor should be told."""
    marks = {result["student"]: entered.get(result["student"], Entered()) for result in results}
    ids = {
        r["student"]: [r["student"], *r.get("ids", ()), marks[r["student"]].gradebook_id]
        for r in results
    }
    extended = lateness.extensions_for(
        course.deadline, ids, {r["student"]: r["name"] for r in results}
    )
    totals = [
        _with_marks(r, marks[r["student"]], extended.get(r["student"]), history.outdated(r), course)
        for r in results
    ]
    return totals, [
        *_mark_warnings(totals, marks, extended),
        *_time_warnings(totals, extended, course),
    ]


def is_final(result: Result) -> bool:
    """False while a manual mark is in doubt, or our own failure has left the mark open."""
    return not result["outdated"] and (not has_error(result) or result["override"] is not None)


def _with_marks(
    result: Result, entered: Entered, extension: str | None, outdated: list[str], course: Course
) -> Result:
    days, deadline = entered.days_late, course.deadline
    if days is not None:
        days = lateness.beyond_extension(deadline, days, extension)
    elif result["submitted"]:
        submitted = datetime.fromisoformat(result["submitted"])
        days = lateness.days_late_with(deadline, submitted, extension)
    automatic = result["score"] if entered.override is None else entered.override
    earned = automatic + sum(entered.written.values())
    penalty = lateness.penalty(deadline, days or 0, earned)
    max_written = tidy(course.written_points * len(course.questions))
    flags = [
        flag for flag in result["attention"] if flag != _outdated_flag(result.get("outdated", []))
    ]
    return {
        **result,
        "attention": [_outdated_flag(outdated)] * bool(outdated) + flags,
        "outdated": outdated,
        "written": {str(number): entered.written.get(number) for number in course.questions},
        "max_written": max_written,
        "override": entered.override,
        "comment": entered.comment,
        "gradebook_id": entered.gradebook_id,
        "days_late": days,
        "late_penalty": penalty,
        "total": tidy(earned - penalty),
        "max_total": tidy(result["max_score"] + max_written),
    }


def _outdated_flag(columns: list[str]) -> str:
    return f"the hand-in has changed since its {', '.join(columns)} was entered in {FILE_NAME}"


def _mark_warnings(
    results: Sequence[Result], marks: dict[str, Entered], extended: dict[str, str]
) -> Iterator[str]:
    for result in results:
        student, override = result["student"], result["override"]
        if result["outdated"]:
            yield (
                f"{student}: {_outdated_flag(result['outdated'])}, so no total is given out. "
                f"Change or clear that mark, or keep it with --confirm {student}."
            )
        if override is not None and override < result["score"]:
            yield f"{student}: override {override:g} replaces a higher score, {result['score']:g}."
        if student in extended and (days := marks[student].days_late):
            yield (
                f"{student}: days_late is {days}, counted from the course's due date. "
                f"With the extension, that is {counted(result['days_late'] or 0, 'day')} late."
            )


def _time_warnings(
    results: Sequence[Result], extended: dict[str, str], course: Course
) -> Iterator[str]:
    undated = [result for result in results if result["days_late"] is None]
    if undated and course.deadline.due:
        yield (
            f"No time stamp came with {counted(len(undated), 'hand-in')}, so no late penalty "
            f"was applied there. You can fill in days_late in {FILE_NAME}."
        )
    if late := [result["student"] for result in undated if result["marked_late"]]:
        yield f"Marked late by the LMS, with no time given: {', '.join(late)}."
    if unused := [key for key in course.deadline.extensions if key not in extended.values()]:
        yield f"These extensions match no hand-in: {', '.join(unused)}."
    if not course.deadline.percent_per_day and any(result["days_late"] for result in results):
        yield "Some hand-ins are late, but nothing is taken off: percent_per_day is not set."
