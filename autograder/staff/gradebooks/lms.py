"""Fills in an LMS's gradebook export. Everything else in the file stays as it was."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.escaping import counted, for_spreadsheet
from autograder.common.text_files import decode, write_atomically
from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout, Person, read_layout
from autograder.staff.gradebooks.matching import match
from autograder.staff.marks.sheets import Sheet, number_in, number_text, read_sheet
from autograder.staff.marks.totals import is_final
from autograder.staff.reports.publish import Graded
from autograder.staff.reports.summary import who

_NO_MARK_YET = ("", "-", "needs grading", "in progress")
_NO_HAND_IN = "In the gradebook, but with no hand-in (left as they were)"
_NO_ROW = "Handed in, but not found in the gradebook (set gradebook_id in marks.csv)"
_NO_WORK = "No code could be read, so no mark was entered (set override in marks.csv)"
_NOT_FINAL = "The grader failed, so no mark was entered (grade again)"
_OUTDATED = "The hand-in has changed since it was marked by hand, so no mark was entered"
_NOT_EXACT = "Matched although spelt differently, so please check"
_KEPT = "Already had another mark, which was kept (--overwrite replaces it)"
_EXCUSED = "Excused, and left so"
_TOO_HIGH = "Above the column's maximum, so not entered (--scale fits totals to it)"
_UNMARKED = "Entered, but with written answers that are not marked yet"


@dataclass
class Filling:
    scale: bool = False
    overwrite: bool = False
    entered: int = 0
    remarks: dict[str, list[str]] = field(default_factory=dict)

    def remark(self, what: str, who: str) -> None:
        self.remarks.setdefault(what, []).append(who)


def export(
    folder: Path, graded: Graded, gradebook: Path, target: Path, column: str | None, how: Filling
) -> list[str]:
    """Write the file to upload, and return what the instructor should be told."""
    if target.exists() and target.samefile(gradebook):
        raise UsageError(f"{gradebook} is never changed. Name another file with --out.")
    sheet = read_sheet(gradebook)
    if target.exists() and target.parent != folder / "upload":
        start = sheet.preamble + sheet.text_of(sheet.rows[:1])
        if not decode(target.read_bytes()).text.startswith(start):
            raise UsageError(f"{target} is not an earlier export. Name another file with --out.")
    layout = read_layout(sheet.rows, column, graded.settings.course.title)
    matches = match(graded.results, layout)
    matched = {student: each.person for student, each in matches.items()}
    point = _decimal_mark(sheet)
    for result in graded.results:
        person = matched.get(result["student"])
        if reason := _enter(result, person, layout, how, point) if person else _NO_ROW:
            how.remark(reason, who(result))
        if person and not matches[result["student"]].is_exact:
            how.remark(_NOT_EXACT, f"{who(result)} as {person.label}")
    taken = set(map(id, matched.values()))
    for person in layout.people:
        if id(person) not in taken:
            how.remark(_NO_HAND_IN, person.label)
    write_atomically(target, sheet.to_bytes())

    lms = layout.lms.capitalize()
    lines = [f"Entered {counted(how.entered, 'mark')} under {layout.title!r}."]
    lines += [f"Upload {target} to {lms}.", *sheet.encoding_warnings(gradebook.name)]
    if layout.lms == "moodle":
        feedback = target.with_name(f"{target.stem}-feedback.zip")
        write_atomically(feedback, _moodle_feedback(folder, graded.results, matched))
        lines.append(f"Upload {feedback} as its feedback files.")
    titles = (graded.settings.course.title.casefold(), "blackjack")
    if (
        column is None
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
    for what, people in how.remarks.items():
        lines += [f"{what}:", *(f"  {who}" for who in people)]
    return lines


def _enter(result: Result, person: Person, layout: Layout, how: Filling, point: str) -> str | None:
    if not is_final(result):
        return _OUTDATED if result["outdated"] else _NOT_FINAL
    if not result["has_work"] and result["override"] is None:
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
    how.entered += 1
    if layout.comment_column is not None and not row[layout.comment_column].strip():
        row[layout.comment_column] = for_spreadsheet(result["comment"])
    unmarked = [number for number, mark in result["written"].items() if mark is None]
    return (
        _UNMARKED if any({number, "0"} & result["answers"].keys() for number in unmarked) else None
    )


def _decimal_mark(sheet: Sheet) -> str:
    """Whichever the file's own numbers use."""
    cells = [cell.strip() for row in sheet.rows for cell in row]
    commas = sum(bool(re.fullmatch(r"\d+,\d{1,2}", cell)) for cell in cells)
    points = sum(bool(re.fullmatch(r"\d+\.\d+", cell)) for cell in cells)
    return "," if commas > points else "."


def _moodle_feedback(folder: Path, results: Sequence[Result], matched: dict[str, Person]) -> bytes:
    files = {}
    for result in results:
        if (person := matched.get(result["student"])) and is_final(result):
            # Moodle splits these names at underscores, and skips those that start . or ~
            name = re.sub(r"[_/\\\x00-\x1f]", " ", person.name).lstrip(".~ ") or "Participant"
            path = f"{name}_{person.ids['identifier']}_assignsubmission_file_/feedback.html"
            files[path] = (folder / "feedback" / f"{result['page']}.html").read_bytes()
    return zipped(files)
