"""marks.csv and marks.xlsx: the instructor's written marks, overrides and comments."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError, suggestion
from autograder.common.escaping import for_spreadsheet
from autograder.common.text_files import unix_lines, write_atomically
from autograder.feedback.results import Result, tidy
from autograder.staff import identity
from autograder.staff.marks.sheets import Sheet, new_sheet, number_in, read_sheet, read_workbook

FILE_NAME = "marks.csv"
_WORKBOOKS = ("marks.xlsx", "marks.xlsm", "marks.xls", "marks.ods")
_OTHER_COLUMNS = ("override", "days_late", "gradebook_id", "comment")
Values = dict[str, float | str]  # One student's filled cells, by column.


@dataclass
class Entered:
    written: dict[int, float] = field(default_factory=dict)
    override: float | None = None
    days_late: int | None = None
    gradebook_id: str = ""
    comment: str = ""


class MarksSheet:
    """Reading it checks every value, so a mistake stops a command before it writes anything.

    `students` maps ids to names. `former` students are those of earlier runs: their rows are
    still there, and must not be taken for anyone else's.
    """

    def __init__(
        self,
        folder: Path,
        course: Course,
        students: Mapping[str, str] | Sequence[str],
        former: Iterable[str] = (),
    ) -> None:
        self.path, self._course = folder / FILE_NAME, course
        self.values: dict[str, Values] = {}
        self.warnings: list[str] = []
        self._names = (
            dict(students) if isinstance(students, Mapping) else dict.fromkeys(students, "")
        )
        self._everyone = [*self._names, *former]
        self._known = ["student", "name", *(f"q{n}" for n in course.questions), *_OTHER_COLUMNS]
        self._columns, self._listed = self._known, set[str]()
        self._first_given: dict[tuple[str, str], str] = {}
        self._sheet: Sheet | None = None
        if self.path.exists() and self.path.stat().st_size:
            self._sheet = read_sheet(self.path, may_be_padded=True)
            self.warnings += self._sheet.encoding_warnings(FILE_NAME)
            self._columns, self._listed = self._read(self.path, self._sheet.rows)
        for path in sorted(folder.iterdir()) if folder.is_dir() else ():
            if path.name.lower() in _WORKBOOKS:
                sheets = list(read_workbook(path))
                for rows in [rows for rows in sheets if any(map(_is_header, rows))] or sheets[:1]:
                    self._read(path, rows)
                self.warnings.append(f"Marks were read from {path.name} as well as {FILE_NAME}.")
                self.warnings += self._possible_percentages(path)
            elif re.search(
                r"(?i)^[^.~].*\.(csv|tsv|txt|xls.?|ods|numbers)$", path.name
            ) and path.name not in (FILE_NAME, "grades.csv"):
                self.warnings.append(
                    f"{path.name} is not read. Marks go in {FILE_NAME} or marks.xlsx."
                )

    @property
    def entered(self) -> dict[str, Entered]:
        def entered(values: Values) -> Entered:
            marks = {name: value for name, value in values.items() if not isinstance(value, str)}
            return Entered(
                {n: marks[f"q{n}"] for n in self._course.questions if f"q{n}" in marks},
                marks.get("override"),
                int(marks["days_late"]) if "days_late" in marks else None,
                str(values.get("gradebook_id", "")),
                str(values.get("comment", "")),
            )

        return {student: entered(values) for student, values in self.values.items()}

    def add_rows(self, results: Sequence[Result]) -> None:
        """Give a row to each student who has none, leaving the other rows as they are."""
        new = [{"student": r["student"], "name": r["name"]} for r in results]
        rows = [
            [for_spreadsheet(known.get(column, "")) for column in self._columns]
            for known in new
            if known["student"] not in self._listed
        ]
        if self._sheet is None:
            write_atomically(self.path, new_sheet([self._columns, *rows]).to_bytes())
        elif rows:
            sheet, text = self._sheet, self._sheet.saved_as.text
            if read_sheet(self.path).saved_as.text != text:  # Saved again while we were working.
                return
            gap = "" if text.endswith(("\n", "\r")) else sheet.line_end
            write_atomically(self.path, sheet.encode(text + gap + sheet.text_of(rows)))

    def _read(self, path: Path, rows: list[list[str]]) -> tuple[list[str], set[str]]:
        """Return its columns, and the students who have a row. Sorting may have put rows
        above the header, so those are read too."""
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
        matches = identity.match_ids(self._everyone, [cells.get("student", "") for cells in table])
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
            if values := self._values(cells, where):
                self._take(self._owner(matches.get(index, []), cells, where), values, where)
        return columns, {student for students in matches.values() for student in students}

    def _possible_percentages(self, workbook: Path) -> list[str]:
        """A workbook stores 80% as 0.8, and its reader does not give the cell's format."""
        small = [
            f"{student}'s {column} is {value:g}"
            for student, values in self.values.items()
            for column, value in values.items()
            if column != "days_late" and not isinstance(value, str) and 0 < value <= 1
            if self._first_given[student, column].startswith(str(workbook))
        ]
        listed = ", ".join(small[:3]) + f", and {len(small) - 3} more" * (len(small) > 3)
        advice = "If you typed a percentage, type the marks instead: 80% is read as 0.8."
        return [f"In {workbook.name}, {listed}. {advice}"] if small else []

    def _owner(self, candidates: list[str], cells: dict[str, str], where: str) -> str | None:
        name = cells.get("name", "")
        named = [
            each for each in candidates if identity.similar_name(name, self._names.get(each, ""))
        ]
        if len(candidates) > 1 and len(named) != 1:
            raise UsageError(
                f"{where} could be {' or '.join(candidates)}, since spreadsheets drop leading "
                f"zeros. Type each of those ids in full, after an apostrophe: '{candidates[0]}"
            )
        student = (named or candidates or [""])[0]
        if student not in self._names:
            lost = " Its letters were lost: type the id again, and save as CSV UTF-8." * (
                "?" in cells.get("student", "")
            )
            self.warnings.append(f"{where} has marks, but matches no hand-in.{lost}")
            return None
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

    def _take(self, student: str | None, values: Values, where: str) -> None:
        for column, value in values.items() if student else ():
            first = self._first_given.setdefault((str(student), column), where)
            if self.values.setdefault(str(student), {}).setdefault(column, value) != value:
                raise UsageError(
                    f"{where} gives that student other marks than an earlier row: {column} "
                    f"differs from {first}. Make them agree, or clear one."
                )

    def _values(self, cells: dict[str, str], where: str) -> Values:
        course = self._course
        most = {f"q{number}": course.written_points for number in course.questions}
        most |= {"override": sum(course.marked.values()), "days_late": 1000}
        values: Values = {
            c: unix_lines(cells[c]) for c in ("gradebook_id", "comment") if cells.get(c)
        }
        for column in (column for column in most if cells.get(column)):
            cell, number = cells[column], number_in(cells[column])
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
    return "student" in names and not names.isdisjoint(
        ("name", "q1", "q2", "q3", "q4", *_OTHER_COLUMNS)
    )
