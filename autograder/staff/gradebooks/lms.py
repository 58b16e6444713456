"""Fills in an LMS's gradebook export. It can be repeated, as the ledger has what was sent."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from autograder.common.errors import UsageError
from autograder.common.escaping import counted, for_spreadsheet
from autograder.common.text_files import decode, write_atomically
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.sheets import Sheet, number_in, number_text, read_sheet, write_sheet
from autograder.staff.gradebooks import feedback_zips, worksheet
from autograder.staff.gradebooks.layout import Person, read_layout
from autograder.staff.gradebooks.placing import Place, Remarks, places
from autograder.staff.ledger.actions import Key, checksum
from autograder.staff.ledger.store import PROGRAM
from autograder.staff.marks.final import Final, may_be_entered
from autograder.staff.marks.results import FinalResult, who

_NO_MARK_YET = ("", "-", "needs grading", "in progress")
_KEPT = "Someone else entered or changed these marks, so they were kept (--overwrite replaces them)"
_EXCUSED = "Excused, and left so"
_STILL_THERE = "Now held, but the gradebook still has the mark from an earlier export"
_LATE = "Entered with a late penalty"
_NO_FEEDBACK = "The zip cannot reach these, so send them their page in feedback/"
_HANDED_IN_AGAIN = "These handed in again. Check that the worksheet is as new as the hand-ins"
_COLUMN = Key("column")


class Options(NamedTuple):
    column: str | None = None
    scale: bool = False
    overwrite: bool = False
    provisional: bool = False


class Upload:
    """Making one checks the gradebook, so that a wrong file changes nothing."""

    def __init__(self, folder: GradedFolder, gradebook: Path, target: Path, how: Options) -> None:
        if target.exists() and target.samefile(gradebook):
            raise UsageError(f"{gradebook} is never changed. Name another file with --out.")
        self.folder, self.gradebook, self.target, self.how = folder, gradebook, target, how
        self.sheet, course = read_sheet(gradebook), folder.settings.course
        used = [action.value for action in reversed(folder.decisions.history(_COLUMN))]
        stage = course.stage.name if course.stage else ""
        self.layout = read_layout(
            self.sheet.rows, how.column, (course.title, course.assignment.package), stage, used
        )
        if target.exists() and target.parent != folder.path / "upload":
            start = self.sheet.preamble + self.sheet.text_of(self._output().rows[:1])
            if not decode(target.read_bytes()).text.startswith(start):
                raise UsageError(
                    f"{target} is not an earlier export. Name another file with --out."
                )
        self.results = [final.result for final in folder.finals()]
        self._check_maximum()
        self.remarks = Remarks()
        self.places = places(self.results, self.layout, self.remarks)

    def _check_maximum(self) -> None:
        ours, title = self.results[0]["max_total"], self.layout.title
        theirs = {person.maximum for person in self.layout.people}
        if self.how.scale and any(map(math.isnan, theirs)):
            raise UsageError("--scale needs the column's maximum, which this file does not give.")
        others = [most for most in theirs if most != ours and not math.isnan(most)]
        if others and not self.how.scale:
            raise UsageError(
                f"Totals are out of {ours:g}, but {title!r} is out of {max(others):g}, so nothing "
                "was written. Change its points in the LMS, or fit the totals to it with --scale."
            )

    def take_facts(self) -> None:
        """What the gradebook says about the class: other ids, and Moodle's times."""
        people: dict[str, list[Person]] = {}
        for place in self.places:
            people.setdefault(place.student, []).append(place.person)
        placed = {id(place.person) for place in self.places}
        others = [_known_as(person) for person in self.layout.people if id(person) not in placed]
        students = checksum(*(result["student"] for result in self.results))
        facts: dict[Key, Any] = {Key("gradebook_rows"): {"class": students, "rows": others}}
        times, deadline = [], self.folder.settings.course.deadline
        for result in (result for result in self.results if result["student"] in people):
            student = result["student"]
            facts[Key("gradebook_rows", student)] = list(map(_known_as, people[student]))
            if self.layout.lms == "moodle":
                about = worksheet.about_work(result, people[student], deadline)
                facts[Key("worksheet", student)] = about
                if not about["is_newer"]:
                    times += worksheet.new_time(result, people[student], self.folder.decisions)
                has_no_time = not self.folder.decisions.history(Key("time", student))
                if has_no_time and len(result["attempts"]) > 1 and deadline.percent_per_day:
                    self.remarks.add(_HANDED_IN_AGAIN, who(result))
        self.folder.ledger.note(facts | {_COLUMN: self.layout.title})
        self.folder.ledger.record(times, PROGRAM)

    def write(self, finals: Sequence[Final]) -> list[str]:
        """Returns what to tell the instructor."""
        by_student, point = {f.result["student"]: f for f in finals}, _decimal_mark(self.sheet)
        entered, sent = list[tuple[FinalResult, Place]](), dict[Key, Any]()
        for place in self.places:
            final = by_student[place.student]
            key = Key("export", place.student, f"{self.layout.title}|{_row_id(place.person)}")
            before = self.folder.decisions.value(key) or {"marks": [], "comments": []}
            if may_be_entered(final, self.how.provisional):
                if now := self._enter(final.result, place, before, point):
                    entered.append((final.result, place))
                    sent[key] = now
            elif number_in(self._cell(place.person)) in before["marks"]:
                self.remarks.add(_STILL_THERE, f"{place.label}: {self._cell(place.person)}")
        self.folder.ledger.note(sent)  # First, so that no mark can leave without a record.
        write_sheet(self.target, self._output().to_bytes())
        lines = [f"Entered {counted(len(entered), 'mark')} under {self.layout.title!r}."]
        if self.how.scale:
            most = self.results[0]["max_total"]
            lines.append(
                f"Totals were scaled to the column. The feedback is still out of {most:g}."
            )
        lines += [*self._steps(entered), *self.sheet.encoding_warnings(self.gradebook.name)]
        for heading, people in self.remarks.items():
            lines += [f"{heading}:", *(f"  {name}" for name in people)]
        return lines

    def _cell(self, person: Person) -> str:
        return "".join(person.row[self.layout.column : self.layout.column + 1]).strip()

    def _enter(
        self, result: FinalResult, place: Place, before: dict[str, Any], point: str
    ) -> dict[str, Any] | None:
        """Returns all that of ours the LMS may now hold, or None if the mark was not entered."""
        total, row, layout = result["total"], place.person.row, self.layout
        if self.how.scale:
            total = round(total * place.person.maximum / (result["max_total"] or 1), 2)
        old, marks = self._cell(place.person), before["marks"]
        if old.lower() in ("ex", "exempt", "excused"):
            self.remarks.add(_EXCUSED, place.label)
            return None
        if number_in(old) in marks:  # That upload arrived, so those before it are gone.
            marks = marks[marks.index(number_in(old)) :]
        elif not (old.lower() in _NO_MARK_YET or number_in(old) == total or self.how.overwrite):
            self.remarks.add(_KEPT, f"{place.label}: {old}, and ours is {total:g}")
            return None
        row += [""] * (max(layout.column, layout.comment_column or 0) + 1 - len(row))
        if number_in(old) != total:
            row[layout.column] = number_text(total).replace(".", point)
        comments = before["comments"]
        if layout.comment_column is not None and row[layout.comment_column].strip() in (
            "",
            *comments,
        ):
            row[layout.comment_column] = for_spreadsheet(result["comment"])
            comments = list(dict.fromkeys([*comments, row[layout.comment_column]]))
        if result["late_penalty"] and result["worksheet_time"]:
            self.remarks.add(_LATE, f"{place.label}: {counted(result['days_late'] or 0, 'day')}")
        return {"marks": [*(mark for mark in marks if mark != total), total], "comments": comments}

    def _output(self) -> Sheet:
        rows, columns = self.layout.upload_rows, self.layout.upload_columns
        if columns is not None:
            rows = [[row[at] if at < len(row) else "" for at in columns] for row in rows]
        return replace(self.sheet, rows=rows)

    def _steps(self, entered: list[tuple[FinalResult, Place]]) -> list[str]:
        """Feedback goes back only where the gradebook has our total, which the page gives too."""
        lms, path = self.layout.lms, self.target.with_name(f"{self.target.stem}-feedback.zip")
        steps = [f"Upload {self.target} to {lms.capitalize()}."]
        if lms == "moodle":
            data, left_out = feedback_zips.for_moodle(self.folder.path, entered)
            steps = [
                f"1. Upload {self.target} to Moodle, with Upload grading worksheet.",
                f"2. Only then upload {path}, with Upload multiple feedback files in a zip.",
                "For a later export, download a new worksheet: Moodle skips an old one's rows.",
            ]
        elif lms == "canvas" and any(result["source"] == lms for result in self.results):
            data, left_out = feedback_zips.for_canvas(self.folder.path, entered)
            steps.append(f"Upload {path} with the assignment's Re-Upload Submissions.")
        else:
            return steps
        write_atomically(path, data)
        for label in left_out:
            self.remarks.add(_NO_FEEDBACK, label)
        return steps


def _row_id(person: Person) -> str:
    return next(iter(person.ids.values()))


def _known_as(person: Person) -> dict[str, Any]:
    """A Moodle participant's number means something only in its own assignment."""
    ids = [text for column, text in person.ids.items() if column != "identifier"]
    logins = [text.partition("@")[0] for text in ids if "@" in text]
    return {"ids": [*ids, *logins], "name": person.name}


def _decimal_mark(sheet: Sheet) -> str:
    """Whichever the file's own numbers use."""
    cells = [cell.strip() for row in sheet.rows for cell in row]
    commas = sum(bool(re.fullmatch(r"\d+,\d{1,2}", cell)) for cell in cells)
    points = sum(bool(re.fullmatch(r"\d+\.\d+", cell)) for cell in cells)
    return "," if commas > points else "."
