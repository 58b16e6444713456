"""Adds the instructor's marks and lateness to the automatic marks."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from autograder.assignment.course import Course, Deadline
from autograder.common.escaping import counted
from autograder.feedback.results import Result, has_error, tidy
from autograder.staff import identity
from autograder.staff.marks import lateness
from autograder.staff.marks.by_hand import ByHand, by_hand
from autograder.staff.marks.history import History
from autograder.staff.marks.manual_marks import FILE_NAME, Entered
from autograder.staff.marks.store import Store

NO_TIME = "No time stamp came with"


def add_up(
    results: Sequence[Result],
    entered: dict[str, Entered],
    history: History,
    course: Course,
    store: Store,
) -> tuple[list[Result], list[str]]:
    """The results with their totals, and what the instructor should be told."""
    marks = {result["student"]: entered.get(result["student"], Entered()) for result in results}
    groups = _groups(course, [*marks])
    members = {student: course.groups[key] for student, key in groups.items()}
    ids = {
        s: [s, *r.get("ids", ()), marks[s].gradebook_id]
        for s, r in zip(marks, results, strict=True)
    }
    names = {result["student"]: result["name"] for result in results}
    having = partial(lateness.extensions_for, ids=ids, names=names, members=members)
    extended = having(course.deadline)
    joint = ((r["student"], partner) for r in results for partner in r.get("partners", ()))
    extended = {one: extended[other] for one, other in joint if other in extended} | extended
    totals: list[Result] = []
    for (student, row), result in zip(marks.items(), results, strict=True):
        manual = by_hand(result, row, store, course)
        outdated = [each for each in history.outdated(result) if each not in manual.overruled]
        total = _with_marks(result, row, manual, extended.get(student), outdated, course)
        totals.append({**total, "members": [*members.get(student, ())]})
    strangers = {
        "These groups match no hand-in": course.groups.keys() - groups.values(),
        "Marked on the marking page, but not in this class": store.students - marks.keys(),
    }
    return totals, [
        *_mark_warnings(totals, marks, extended),
        *_time_warnings(totals, extended, course),
        *_extended_for_the_next_stage(totals, course, having),
        *(f"{what}: {', '.join(sorted(names))}." for what, names in strangers.items() if names),
    ]


def _groups(course: Course, students: list[str]) -> dict[str, str]:
    """Each hand-in's key in [groups]."""
    keys = list(course.groups)
    matches = identity.match_ids(students, keys).items()
    return {found[0]: keys[at] for at, found in matches if len(found) == 1}


def is_final(result: Result) -> bool:
    """False while a manual mark is in doubt, or our own failure has left the mark open."""
    is_in_doubt = result["outdated"] or result["unsettled"]
    return not is_in_doubt and (not has_error(result) or result["override"] is not None)


def has_a_mark(result: Result) -> bool:
    """With no code to read, only a person can say that the mark is 0."""
    has_work = result["has_work"] if result["parts"] else bool(result["answers"])
    return has_work or result["override"] is not None or bool(result["adjustments"])


def open_flags(result: Result) -> list[str]:
    flags = [flag for flag in result["attention"] if flag not in result["settled_flags"]]
    return [*result["unsettled"], *flags]


def unmarked(result: Result) -> list[str]:
    """The questions that have an answer and no mark."""
    blank = (number for number, mark in result["written"].items() if mark is None)
    return [number for number in blank if {number, "0"} & result["answers"].keys()]


def unanswered(result: Result) -> list[str]:
    """The questions that have neither, so that no marker is ever shown them."""
    blank = (number for number, mark in result["written"].items() if mark is None)
    return [number for number in blank if number not in unmarked(result)]


def _with_marks(
    result: Result,
    entered: Entered,
    manual: ByHand,
    extension: str | None,
    outdated: list[str],
    course: Course,
) -> Result:
    days, deadline = entered.days_late, course.deadline
    if days is not None:
        days = lateness.beyond_extension(deadline, days, extension)
    elif stamp := result["submitted"] or result.get("worksheet_time"):
        days = lateness.days_late_with(deadline, datetime.fromisoformat(stamp), extension)
    adjusted = result["score"] + sum(each["by"] for each in manual.adjustments)
    earned = (adjusted if manual.override is None else manual.override) + sum(
        manual.written.values()
    )
    penalty = lateness.penalty(deadline, days or 0, earned)
    max_written = tidy(course.written_points * len(course.questions))
    flags = [
        flag for flag in result["attention"] if flag != _outdated_flag(result.get("outdated", []))
    ]
    return {
        **result,
        "attention": [_outdated_flag(outdated)] * bool(outdated) + flags,
        "outdated": outdated,
        "unsettled": list(manual.unsettled.values()),
        "settled_flags": [flag for flag in manual.settled_flags if flag in flags],
        "written": {str(number): manual.written.get(number) for number in course.questions},
        "max_written": max_written,
        "rubric": manual.rubric,
        "answer_comments": manual.comments,
        "adjustments": manual.adjustments,
        "line_comments": manual.lines,
        "override": manual.override,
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
        for doubt in result["unsettled"]:
            yield f"{student}: {doubt}, so no total is given out. Settle it with `cardlab mark`."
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
        is_moodle = undated[0]["source"] == "moodle"
        yield (
            f"{NO_TIME} {counted(len(undated), 'hand-in')}, so no late penalty "
            + (
                "applies there until `export` reads the worksheet"
                if is_moodle
                else "was applied there"
            )
            + f". You can fill in days_late in {FILE_NAME}."
        )
    if late := [result["student"] for result in undated if result["marked_late"]]:
        yield f"Marked late by the LMS, with no time given: {', '.join(late)}."
    if unused := [key for key in course.deadline.extensions if key not in extended.values()]:
        yield f"These extensions match no hand-in: {', '.join(unused)}."
    due = course.deadline.due
    if early := [key for key, at in course.deadline.extensions.items() if due and at < due]:
        yield f"These extensions are before the due date, so they are not used: {', '.join(early)}."
    if course.stage and extended:
        dates = (
            f"{key} to {course.deadline.extensions[key]:%d %B}" for key in {*extended.values()}
        )
        yield f"Extensions for the stage {course.stage.name}: {', '.join(sorted(dates))}."
    if not course.deadline.percent_per_day and any(result["days_late"] for result in results):
        yield "Some hand-ins are late, but nothing is taken off: percent_per_day is not set."


def _extended_for_the_next_stage(
    results: Sequence[Result], course: Course, having: Callable[[Deadline], dict[str, str]]
) -> Iterator[str]:
    """An extension to the day of the next stage goes to that one, but may have been meant here."""
    due, late = course.deadline.due, {r["student"] for r in results if r["days_late"]}
    for stage in (s for s in course.stages if course.stage and due and s.due and s.due > due):
        if both := late & having(course.at_stage(stage.name).deadline).keys():
            yield (
                f"Late here, with an extension that counts only for {stage.name}: "
                f"{', '.join(sorted(both))}. To extend this stage, use its [stage.extensions]."
            )
