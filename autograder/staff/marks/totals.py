"""Adds the instructor's marks and lateness to the automatic marks."""

from collections.abc import Sequence
from datetime import datetime

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.feedback.results import Result, has_error, tidy
from autograder.staff.marks import lateness
from autograder.staff.marks.manual_marks import FILE_NAME, Entered, MarksSheet


def add_up(
    results: Sequence[Result], sheet: MarksSheet, course: Course
) -> tuple[list[Result], list[str]]:
    """The results with their totals, and what the instructor should be told."""
    _refuse_unclear_extensions(results, course)
    totals = [_with_marks(r, sheet.entered.get(r["student"], Entered()), course) for r in results]
    return totals, [*sheet.warnings, *_lateness_warnings(totals, course)]


def is_final(result: Result) -> bool:
    """False if our own failure left the mark open, and no person has set one."""
    return not has_error(result) or result["override"] is not None


def _refuse_unclear_extensions(results: Sequence[Result], course: Course) -> None:
    for key in course.deadline.extensions:
        namesakes = [r["student"] for r in results if r["name"].casefold() == key.casefold()]
        if len(namesakes) > 1:
            raise UsageError(f"The extension for {key} fits {', '.join(namesakes)}. Use an id.")


def _known_as(result: Result) -> list[str]:
    return [name for name in (result["student"], result["name"], result["gradebook_id"]) if name]


def _with_marks(result: Result, entered: Entered, course: Course) -> Result:
    result = {**result, "gradebook_id": entered.gradebook_id}
    days = entered.days_late
    if days is None and result["submitted"]:
        submitted = datetime.fromisoformat(result["submitted"])
        days = lateness.days_late(course.deadline, submitted, _known_as(result))
    automatic = result["score"] if entered.override is None else entered.override
    earned = automatic + sum(entered.written.values())
    penalty = lateness.penalty(course.deadline, days or 0, earned)
    max_written = tidy(course.written_points * len(course.questions))
    return {
        **result,
        "written": {str(number): entered.written.get(number) for number in course.questions},
        "max_written": max_written,
        "override": entered.override,
        "comment": entered.comment,
        "days_late": days,
        "late_penalty": penalty,
        "total": tidy(earned - penalty),
        "max_total": tidy(result["max_score"] + max_written),
    }


def _lateness_warnings(results: Sequence[Result], course: Course) -> list[str]:
    warnings = []
    undated = [result for result in results if result["days_late"] is None]
    if undated and course.deadline.due:
        warnings.append(
            f"No time stamp came with {counted(len(undated), 'hand-in')}, so no late penalty "
            f"was applied there. You can fill in days_late in {FILE_NAME}."
        )
    if late := [result["student"] for result in undated if result["marked_late"]]:
        warnings.append(f"Marked late by the LMS, with no time given: {', '.join(late)}.")
    used = {lateness.extension_for(course.deadline, _known_as(result)) for result in results}
    if unused := [key for key in course.deadline.extensions if key not in used]:
        warnings.append(f"These extensions match no hand-in: {', '.join(unused)}.")
    return warnings
