"""Reads marks.csv, or a workbook like it, however a spreadsheet saved it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.common.errors import UsageError, suggestion
from autograder.common.escaping import for_spreadsheet
from autograder.common.text_files import unix_lines
from autograder.staff import identity
from autograder.staff.folder.sheets import number_in, read_sheet
from autograder.staff.folder.workbooks import read_workbook
from autograder.wording.results import tidy

FILE_NAME = "marks.csv"
WORKBOOKS = ("marks.xlsx", "marks.xlsm", "marks.xls", "marks.ods")
_OTHER_COLUMNS = ("override", "days_late", "gradebook_id", "comment")
Values = dict[str, float | str]  # One student's filled cells, by column.


class Stray(NamedTuple):
    """A row with marks, whose id is no student's."""

    student: str
    name: str
    where: str


def columns_for(course: Course) -> list[str]:
    """Those that hold a decision."""
    return [*(f"q{number}" for number in course.questions), *_OTHER_COLUMNS]


class MarksSheet:
    """Reading it checks every value, so a mistake stops a command before it writes anything.

    `names` has every student's id and name. `owners` says whose some other ids are.
    """

    def __init__(
        self,
        path: Path,
        course: Course,
        names: Mapping[str, str],
        owners: Mapping[str, str] | None = None,
    ) -> None:
        self.path = path
        self._course, self._names, self._owners = course, names, owners or {}
        self._known = ["student", "name", *columns_for(course)]
        self._first_given: dict[tuple[str, str], str] = {}
        self.columns = self._known
        self.values: dict[str, Values] = {}
        self.listed: set[str] = set()  # The students who have a row.
        self.strays: list[Stray] = []
        self.warnings: list[str] = []
        if path.name.lower() in WORKBOOKS:
            sheets = read_workbook(path)
            for rows in [rows for rows in sheets if any(map(_is_header, rows))] or sheets[:1]:
                self._read(path, rows)
        else:
            self._sheet = read_sheet(path, may_be_padded=True)
            self.warnings += self._sheet.encoding_warnings(path.name)
            self._read(path, self._sheet.rows)

    def with_rows_for(self, names: Mapping[str, str]) -> bytes | None:
        """The CSV file with a row for each of these who has none, or None if all have one."""
        new = [{"student": s, "name": name} for s, name in names.items() if s not in self.listed]
        if not new:
            return None
        rows = [
            [for_spreadsheet(known.get(column, "")) for column in self.columns] for known in new
        ]
        sheet, saved = self._sheet, self._sheet.saved_as.text
        gap = "" if saved.endswith(("\n", "\r")) else sheet.line_end
        return sheet.encode(saved + gap + sheet.text_of(rows))

    def _read(self, path: Path, rows: list[list[str]]) -> None:
        """Sorting may have put rows above the header, so those are read too."""
        header = next((index for index, row in enumerate(rows) if _is_header(row)), None)
        if header is None:
            raise UsageError(f"{path} has lost its header row: {','.join(self._known)}")
        columns = [_column_name(cell) for cell in rows[header]]
        for column in filter(None, columns):
            if columns.count(column) > 1:
                raise UsageError(f"{path} has two columns called {column}.")
            if column not in self._known:
                self.warnings.append(
                    f"{path.name}: {column} is not used. {suggestion(column, self._known)}"
                )
        table = [dict(zip(columns, map(str.strip, row), strict=False)) for row in rows]
        matches = identity.match_ids(self._names, [cells.get("student", "") for cells in table])
        for index, (row, cells) in enumerate(zip(rows, table, strict=True)):
            has_numbers = any(
                number_in(cell) >= 0 for name, cell in cells.items() if name != "student"
            )
            is_title = index < header and index not in matches and not has_numbers
            if is_title or _is_header(row):
                continue
            where = f"{path}, row {index + 1} ({cells.get('student') or 'no student'})"
            if any(
                cell.strip() for at, cell in enumerate(row) if not "".join(columns[at : at + 1])
            ):
                raise UsageError(f"{where} has more cells than the header. Is a comma unquoted?")
            if not (values := self._values(cells, where)):
                continue
            text = cells.get("student", "")
            if index in matches:
                self._take(self._owner(matches[index], cells, where), values, where)
            elif (owner := self._owners.get(text or cells.get("name", ""))) is not None:
                self._take(owner, values, where)
            else:
                name = cells.get("name", "")
                self.strays.append(Stray(text or name, name, where))
        self.columns = columns
        self.listed.update(student for students in matches.values() for student in students)

    def _owner(self, candidates: list[str], cells: dict[str, str], where: str) -> str:
        name = cells.get("name", "")
        named = [
            each for each in candidates if identity.similar_name(name, self._names.get(each, ""))
        ]
        if len(candidates) > 1 and len(named) != 1:
            raise UsageError(
                f"{where} could be {' or '.join(candidates)}, since spreadsheets drop leading "
                f"zeros. Type each of those ids in full, after an apostrophe: '{candidates[0]}"
            )
        student = (named or candidates)[0]
        if name and self._names[student] and not named and "?" not in name:
            if any(identity.same_name(name, other) for other in self._names.values()):
                raise UsageError(
                    f"{where} has the name {name}, which is another student's. "
                    "Was one column sorted alone?"
                )
            self.warnings.append(
                f"{where} has the name {name}, but that hand-in is from {self._names[student]}."
            )
        return student

    def _take(self, student: str, values: Values, where: str) -> None:
        for column, value in values.items():
            first = self._first_given.setdefault((student, column), where)
            if self.values.setdefault(student, {}).setdefault(column, value) != value:
                raise UsageError(
                    f"{where} gives that student other marks than an earlier row: {column} "
                    f"differs from {first}. Make them agree, or clear one."
                )

    def _values(self, cells: dict[str, str], where: str) -> Values:
        course = self._course
        most = {f"q{number}": points for number, points in course.question_points.items()}
        most |= {"override": sum(course.marked.values()), "days_late": 1000}
        values: Values = {
            # An apostrophe keeps a spreadsheet from taking the text for a formula.
            c: re.sub("^'(?=[-+=@])", "", unix_lines(cells[c]))
            for c in ("gradebook_id", "comment")
            if cells.get(c)
        }
        for column in (column for column in most if cells.get(column)):
            cell, number = cells[column], number_in(cells[column])
            if cell.endswith("%") and column != "days_late":
                number = tidy(number_in(cell[:-1]) * most[column] / 100)
            if cell.startswith(("+", "-")) and column == "override":
                raise UsageError(
                    f"{where}: override is {cell!r}. It replaces the score on the checks, "
                    "so write the whole new score, with no sign."
                )
            if not 0 <= number <= most[column]:
                raise UsageError(f"{where}: {column} is {cell!r}, not 0 to {most[column]:g}.")
            if column == "days_late" and number != int(number):
                raise UsageError(f"{where}: days_late is {cell}, not a whole number.")
            values[column] = tidy(number)
        return values


def _column_name(cell: str) -> str:
    return re.sub(r"\W+", "_", cell.strip().lower()).strip("_")


def _is_header(row: list[str]) -> bool:
    names = {_column_name(cell) for cell in row}
    has_question = any(re.fullmatch(r"q\d+", name) for name in names)
    return "student" in names and (has_question or not names.isdisjoint(("name", *_OTHER_COLUMNS)))
