"""Fills in an LMS's gradebook export. Everything else in the file stays as it was."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.common.escaping import counted, for_spreadsheet
from autograder.common.text_files import decode, write_atomically
from autograder.feedback.results import Result
from autograder.staff.gradebooks import feedback_zips
from autograder.staff.gradebooks.layout import Layout, Person, read_layout
from autograder.staff.gradebooks.matching import for_each_member, match
from autograder.staff.gradebooks.worksheet_times import with_times
from autograder.staff.marks.history import read_history
from autograder.staff.marks.sheets import Sheet, number_in, number_text, read_sheet
from autograder.staff.marks.totals import (
    NO_TIME,
    has_a_mark,
    is_final,
    open_flags,
    unanswered,
    unmarked,
)
from autograder.staff.reports.publish import Graded, publish
from autograder.staff.reports.summary import who

_NO_MARK_YET = ("", "-", "needs grading", "in progress")
_NO_HAND_IN = "In the gradebook, but with no hand-in (left as they were)"
_NO_ROW = "Handed in, but not found in the gradebook (set gradebook_id in marks.csv)"
_NO_WORK = "No code could be read, so no mark was entered (set override in marks.csv)"
_NOT_FINAL = "The grader failed, so no mark was entered (grade again)"
_OUTDATED = "The hand-in has changed since it was marked by hand, so no mark was entered"
_UNSETTLED = (
    "A mark given by hand is in doubt, so no mark was entered (settle it with `cardlab mark`)"
)
_NO_MEMBER = "In [groups], but not found in the gradebook"
_LEFT_OUT = "Handed in for a group, but not among its members in [groups], so no mark was entered"
_TWO_HAND_INS = "In a group, but with a hand-in of their own too, so no mark was entered"
_NO_ATTACHMENT = "Canvas cannot return feedback to these, so send them their page in feedback/"
_NOT_EXACT = "Matched although spelt differently, so please check"
_KEPT = "Already had another mark, which was kept (--overwrite replaces it)"
_EXCUSED = "Excused, and left so"
_TOO_HIGH = "Above the column's maximum, so not entered (--scale fits totals to it)"
_UNMARKED = "Entered, but with written answers that are not marked yet"
_UNANSWERED = "Entered, but no answer was found to these questions"
_FLAGGED = "Entered, but with a flag that is not settled (`cardlab mark` shows it)"
_LATE = "Entered with a late penalty"


@dataclass
class Filling:
    scale: bool = False
    overwrite: bool = False
    remarks: dict[str, list[str]] = field(default_factory=dict)

    def remark(self, what: str, who: str) -> None:
        self.remarks.setdefault(what, []).append(who)


def export(
    folder: Path,
    graded: Graded,
    gradebook: Path,
    target: Path,
    column: str | None,
    how: Filling,
    warnings: list[str],
) -> list[str]:
    """Write the file to upload. Return what to tell the instructor, after the `warnings` so far."""
    if target.exists() and target.samefile(gradebook):
        raise UsageError(f"{gradebook} is never changed. Name another file with --out.")
    sheet, course = read_sheet(gradebook), graded.settings.course
    if target.exists() and target.parent != folder / "upload":
        start = sheet.preamble + sheet.text_of(sheet.rows[:1])
        if not decode(target.read_bytes()).text.startswith(start):
            raise UsageError(f"{target} is not an earlier export. Name another file with --out.")
    layout = read_layout(
        sheet.rows, column, course.title, course.stage.name if course.stage else ""
    )
    about_times, in_doubt = list[str](), dict[str, str]()
    if has_times := layout.lms == "moodle" and bool(course.deadline.due):
        typed = {s for s, marks in read_history(folder).students.items() if "days_late" in marks}
        timed, about_times, in_doubt = with_times(graded.results, layout, typed)
        graded, now = publish(folder, graded._replace(results=timed), graded.results)
        warnings = [*dict.fromkeys([*(w for w in warnings if not w.startswith(NO_TIME)), *now])]
    entered, point = list[tuple[Result, Person]](), _decimal_mark(sheet)
    for result, person in _placed(graded.results, layout, how):
        if reason := in_doubt.get(result["page"]) or _enter(result, person, layout, how, point):
            how.remark(reason, who(result))
            continue
        entered.append((result, person))
        if unmarked(result):
            how.remark(_UNMARKED, who(result))
        if numbers := unanswered(result):
            how.remark(_UNANSWERED, f"{who(result)}: {', '.join(numbers)}")
        if open_flags(result):
            how.remark(_FLAGGED, who(result))
        if has_times and result["late_penalty"]:
            how.remark(_LATE, f"{who(result)}: {counted(result['days_late'] or 0, 'day')}")
    write_atomically(target, sheet.to_bytes())

    lms = layout.lms.capitalize()
    lines = [*warnings, f"Entered {counted(len(entered), 'mark')} under {layout.title!r}."]
    lines += [f"Upload {target} to {lms}.", *sheet.encoding_warnings(gradebook.name)]
    lines += about_times
    zip_path = target.with_name(f"{target.stem}-feedback.zip")
    if layout.lms == "moodle" or any(
        each["source"] == layout.lms == "canvas" for each in graded.results
    ):
        lines += _write_feedback(folder, zip_path, layout.lms, entered, how)
    titles = (graded.settings.course.title.casefold(), "blackjack")
    if (
        column is None
        and course.stage is None
        and layout.lms != "moodle"
        and not any(t in layout.title.casefold() for t in titles)
    ):
        lines.append(
            "That is its only assignment column, but has another title: is it the right one?"
        )
    ours = graded.results[0]["max_total"]
    theirs = {p.maximum for p in layout.people if not math.isnan(p.maximum)} - {ours}
    if theirs and not how.scale:
        lines.append(f"Totals are out of {ours:g}, but the column is out of {max(theirs):g}.")
    elif theirs:
        lines.append(
            f"Totals were scaled to {max(theirs):g}. The feedback is still out of {ours:g}."
        )
    for what, people in how.remarks.items():
        lines += [f"{what}:", *(f"  {who}" for who in people)]
    return lines


def _write_feedback(
    folder: Path, path: Path, lms: str, entered: list[tuple[Result, Person]], how: Filling
) -> list[str]:
    """Only where the gradebook has our total, which is the one that the page gives."""
    if lms == "moodle":
        data, left_out = feedback_zips.for_moodle(folder, entered), list[str]()
    else:
        data, left_out = feedback_zips.for_canvas(folder, entered)
    write_atomically(path, data)
    for name in left_out:
        how.remark(_NO_ATTACHMENT, name)
    way = (
        "as its feedback files"
        if lms == "moodle"
        else "with the assignment's Re-Upload Submissions"
    )
    return [f"Upload {path} {way}.", "It has feedback only for those whose mark was entered."]


def _placed(results: list[Result], layout: Layout, how: Filling) -> list[tuple[Result, Person]]:
    """Each result with its row. A row that two results claim gets neither."""
    pairs: list[tuple[Result, Person]] = []
    for are_groups in (False, True):
        people = for_each_member([each for each in results if bool(each["members"]) == are_groups])
        matches = match(people, layout)
        for result in people:
            if (found := matches.get(result["student"])) is None:
                how.remark(_NO_MEMBER if are_groups else _NO_ROW, who(result))
                continue
            pairs.append((result, found.person))
            if not found.is_exact:
                how.remark(_NOT_EXACT, f"{who(result)} as {found.person.label}")
    claims = Counter(id(person) for _, person in pairs)
    senders = {id(m.person) for m in match([r for r in results if r["members"]], layout).values()}
    for person in (person for person in layout.people if claims[id(person)] != 1):
        unclaimed = _LEFT_OUT if id(person) in senders else _NO_HAND_IN
        how.remark(_TWO_HAND_INS if claims[id(person)] else unclaimed, person.label)
    return [(result, person) for result, person in pairs if claims[id(person)] == 1]


def _enter(result: Result, person: Person, layout: Layout, how: Filling, point: str) -> str | None:
    """Returns why not, if the mark was not entered."""
    if not is_final(result):
        return (
            _OUTDATED if result["outdated"] else _UNSETTLED if result["unsettled"] else _NOT_FINAL
        )
    if not has_a_mark(result):
        return _NO_WORK
    total, row = result["total"], person.row
    if how.scale:
        if math.isnan(person.maximum):
            raise UsageError("--scale needs the column's maximum, which this file does not give.")
        total = round(total * person.maximum / (result["max_total"] or 1), 2)
    if total > person.maximum:
        return _TOO_HIGH
    row += [""] * (max(layout.column, layout.comment_column or 0) + 1 - len(row))
    old = row[layout.column].strip()
    if old.lower() in ("ex", "exempt", "excused"):
        return _EXCUSED
    if number_in(old) != total:
        if old.lower() not in _NO_MARK_YET and not how.overwrite:
            return _KEPT
        row[layout.column] = number_text(total).replace(".", point)
    if layout.comment_column is not None and not row[layout.comment_column].strip():
        row[layout.comment_column] = for_spreadsheet(result["comment"])
    return None


def _decimal_mark(sheet: Sheet) -> str:
    """Whichever the file's own numbers use."""
    cells = [cell.strip() for row in sheet.rows for cell in row]
    commas = sum(bool(re.fullmatch(r"\d+,\d{1,2}", cell)) for cell in cells)
    points = sum(bool(re.fullmatch(r"\d+\.\d+", cell)) for cell in cells)
    return "," if commas > points else "."
