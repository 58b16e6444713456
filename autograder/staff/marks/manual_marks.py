"""marks.csv: the instructor's written marks, overrides and comments. We only ever add rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError, suggestion
from autograder.common.escaping import for_spreadsheet
from autograder.common.text_files import write_atomically
from autograder.feedback.results import Result, tidy
from autograder.staff.marks.sheets import Sheet, new_sheet, number_in, read_sheet

FILE_NAME = "marks.csv"
_OTHER_COLUMNS = ("override", "days_late", "gradebook_id", "comment")


@dataclass
class Entered:
    written: dict[int, float] = field(default_factory=dict)
    override: float | None = None
    days_late: int | None = None
    gradebook_id: str = ""
    comment: str = ""


class MarksSheet:
    """Reading it checks every value, so a mistake stops a command before it writes anything."""

    def __init__(self, folder: Path, course: Course, students: Sequence[str]) -> None:
        self.path, self._course = folder / FILE_NAME, course
        self.entered: dict[str, Entered] = {}
        self.warnings: list[str] = []
        self._listed: set[str] = set()
        self._columns = ["student", "name", *(f"q{n}" for n in course.questions), *_OTHER_COLUMNS]
        self._sheet: Sheet | None = None
        if self.path.exists() and self.path.stat().st_size:
            self._sheet = read_sheet(self.path)
            self.warnings += self._sheet.encoding_warnings(FILE_NAME)
            self._read(self._sheet.rows, students)

    def add_rows(self, results: Sequence[Result]) -> None:
        """Give a row to each student who has none, leaving the other rows as they are."""
        cells = [{"student": r["student"], "name": r["name"]} for r in results]
        rows = [
            [for_spreadsheet(known.get(column, "")) for column in self._columns]
            for known in cells
            if self._listed.isdisjoint((known["student"], _loosely(known["student"])))
        ]
        if self._sheet is None:
            write_atomically(self.path, new_sheet([self._columns, *rows]).to_bytes())
        elif rows:
            saved = self._sheet.saved_as
            gap = "" if saved.text.endswith(("\n", "\r")) else self._sheet.line_end
            write_atomically(self.path, saved.encode(saved.text + gap + self._sheet.text_of(rows)))

    def _read(self, rows: list[list[str]], students: Sequence[str]) -> None:
        names = [[_column_name(cell) for cell in row] for row in rows[:20]]
        header = next((index for index, row in enumerate(names) if "student" in row), None)
        if header is None:
            raise UsageError(f"{self.path} has lost its header row: {','.join(self._columns)}")
        known, self._columns = self._columns, names[header]
        for column in filter(None, self._columns):
            if self._columns.count(column) > 1:
                raise UsageError(f"{self.path} has two columns called {column}.")
            if column not in known:
                self.warnings.append(
                    f"{FILE_NAME}: {column} is not used. {suggestion(column, known)}"
                )

        spellings = _spellings(students)
        for number, row in enumerate(rows[header + 1 :], header + 2):
            cells = {name: cell.strip() for name, cell in zip(self._columns, row, strict=False)}
            written_as = cells.get("student", "")
            where = f"{self.path}, row {number} ({written_as or 'no student'})"
            if any(cell.strip() for cell in row[len(self._columns) :]):
                raise UsageError(f"{where} has more cells than the header. Is a comma unquoted?")
            entered = self._entered(cells, where)
            student = spellings.get(written_as) or spellings.get(_loosely(written_as))
            self._listed.add(student or _loosely(written_as))
            if entered == Entered():
                continue
            if student is None:
                self.warnings.append(f"{where} has marks, but matches no hand-in.")
            elif self.entered.setdefault(student, entered) != entered:
                raise UsageError(f"{where} gives that student other marks than an earlier row.")

    def _entered(self, cells: dict[str, str], where: str) -> Entered:
        def value(column: str, most: float) -> float | None:
            if not cells.get(column):
                return None
            if not 0 <= (number := number_in(cells[column])) <= most:
                raise UsageError(f"{where}: {column} is {cells[column]!r}, not 0 to {most:g}.")
            return tidy(number)

        course, days = self._course, value("days_late", 1000)
        if days is not None and days != int(days):
            raise UsageError(f"{where}: days_late is {days}, not a whole number.")
        written = {n: value(f"q{n}", course.written_points) for n in course.questions}
        return Entered(
            {number: mark for number, mark in written.items() if mark is not None},
            value("override", sum(course.points.values())),
            None if days is None else int(days),
            cells.get("gradebook_id", ""),
            cells.get("comment", ""),
        )


def _column_name(cell: str) -> str:
    return re.sub(r"\W+", "_", cell.strip().lower()).strip("_")


def _loosely(student: str) -> str:
    """Spreadsheets drop leading zeros and apostrophes, and an old encoding loses letters."""
    text = student.strip().lstrip("'")
    return re.sub(r"[^ -~]", "?", text.lstrip("0") if text.isdigit() else text.casefold())


def _spellings(students: Sequence[str]) -> dict[str, str | None]:
    """How each student may appear in the sheet. A spelling that fits two leads to neither."""
    spellings: dict[str, str | None] = {}
    for student in students:
        loose = _loosely(for_spreadsheet(student))
        spellings[loose] = None if loose in spellings else student
    return spellings | {for_spreadsheet(student).strip(): student for student in students}
