"""Remembers which work each manual mark was given for, so that none outlives it unnoticed."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.parts import PARTS
from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.feedback.results import Result, tidy
from autograder.staff.marks.manual_marks import FILE_NAME, Values

_FILE_NAME, _FORMAT = ".marks-history.json", 2
_DOCUMENT = re.compile(r"(?m)^\[See the file .* \(checksum (\w+)\)\.\]$")


@dataclass(frozen=True)
class History:
    # For everyone ever graded here: each mark's value, and a checksum of what it was given for.
    students: dict[str, dict[str, tuple[float | str, str]]] = field(default_factory=dict)
    grades_checksum: str = ""  # Of grades.csv, as we wrote it.
    cleared: dict[str, Values] = field(default_factory=dict)  # Marks that have gone from the sheet.
    unscaled: dict[str, Values] = field(default_factory=dict)  # Typed before the points changed.
    format: int = _FORMAT

    def save(self, folder: Path) -> None:
        write_atomically(folder / _FILE_NAME, json.dumps(asdict(self)))

    def updated(
        self,
        marks: dict[str, Values],
        earlier: Sequence[Result],
        now: Sequence[Result],
        confirmed: Iterable[str] = (),
    ) -> "History":
        """A mark that is new to us was typed while the earlier results were on show."""
        shown = {result["student"]: result for result in (*now, *earlier)}
        students = {student: self._of(student, shown) for student in (*self.students, *shown)}
        cleared, present = dict(self.cleared), {result["student"] for result in earlier or now}
        for result in now:
            student = result["student"]
            known, given = students[student], {}
            is_back = student in self.students and student not in present
            for column, value in marks.get(student, {}).items():
                if student in confirmed:
                    given[column] = value, basis_of(result, column)
                elif column in known and known[column][0] == value:
                    given[column] = known[column]
                elif is_back and basis_of(result, column):  # We never saw it beside their work.
                    given[column] = value, "unknown"
                elif not known and column in shown[student].get("outdated", ()):
                    given[column] = value, "unknown"  # A copy of the folder has lost this file.
                else:
                    given[column] = value, basis_of(shown[student], column)
            students[student] = given
            # Clearing an outdated mark is what we ask for. Any other may be an accident.
            lost = {c: value for c, (value, basis) in known.items() if basis == basis_of(result, c)}
            lost = {c: v for c, v in (cleared.pop(student, {}) | lost).items() if c not in given}
            cleared |= {student: lost} if lost and student not in confirmed else {}
        return History(students, self.grades_checksum, cleared, self.unscaled)

    def with_scale(
        self, course: Course, earlier: Sequence[Result], confirmed: Sequence[str]
    ) -> "History":
        """marks.csv is the instructor's own, so a change of points never changes it."""
        most = tidy(course.written_points * len(course.questions))
        columns = {
            f"q{n}" for n in course.questions for r in earlier[:1] if r["max_written"] != most
        }
        if earlier and earlier[0]["max_score"] != tidy(sum(course.marked.values())):
            columns.add("override")
        unscaled: dict[str, Values] = {}
        for student in sorted(self.students.keys() - {*confirmed}):
            old, marks = self.unscaled.get(student, {}), self.students[student].items()
            if values := {c: v for c, (v, _) in marks if v and (c in columns or old.get(c) == v)}:
                unscaled[student] = values
        return replace(self, unscaled=unscaled)

    def _of(self, student: str, shown: dict[str, Result]) -> dict[str, tuple[float | str, str]]:
        marks = dict(self.students.get(student, {}))
        for column, (value, basis) in (
            marks.items() if self.format == 1 and student in shown else ()
        ):
            if basis == _basis_in_format_1(shown[student], column):
                marks[column] = value, basis_of(shown[student], column)
        return marks

    def warnings(self) -> Iterator[str]:
        for student, values in self.cleared.items():
            were = ", ".join(f"{column} was {value!r}" for column, value in values.items())
            yield (
                f"{student}: marks have gone from the sheet ({were}). "
                f"Type them again, or accept it with --confirm {student}."
            )
        if self.unscaled:
            yield (
                f"The points have changed, and marks in {FILE_NAME} were NOT scaled. Change them, "
                f"or keep them with --confirm, for: {', '.join(self.unscaled)}."
            )

    def outdated(self, result: Result) -> list[str]:
        """The columns whose marks were given for other work than this."""
        given = self.students.get(result["student"], {})
        return [column for column, (_, basis) in given.items() if basis != basis_of(result, column)]


def read_history(folder: Path) -> History:
    path = folder / _FILE_NAME
    try:
        history = History(**json.loads(path.read_bytes())) if path.exists() else History()
    except (ValueError, TypeError):
        raise UsageError(f"{path} is damaged, or is from a newer cardlab.") from None
    if history.format > _FORMAT:
        raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
    return history


def checksum(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def code_checksum(modules: dict[str, str]) -> str:
    return checksum(*(modules[part].strip() for part in PARTS if part in modules))


def module_checksums(modules: dict[str, str]) -> dict[str, str]:
    return {name: checksum(source.strip()) for name, source in modules.items()}


def basis_of(result: Result, column: str) -> str:
    """A checksum of the work that a mark in this column is given for."""
    if column == "override":
        return result.get("code_checksum", "")
    if column == "days_late":
        answers = sorted((number, text.split()) for number, text in result["answers"].items())
        return checksum(*_code_and_time(result), answers)
    if column.startswith("q"):
        documents = _DOCUMENT.findall(result["answers"].get("0", ""))
        return checksum(*_words(result, column), *sorted(documents))
    return ""


def _basis_in_format_1(result: Result, column: str) -> str:
    """It left the documents out of an answer's checksum, and the answers out of lateness's."""
    if column == "days_late":
        return checksum(*_code_and_time(result))
    return checksum(*_words(result, column)) if column.startswith("q") else basis_of(result, column)


def _code_and_time(result: Result) -> tuple[object, ...]:
    return result.get("code_checksum"), (result["submitted"] or "")[:19], result["marked_late"]


def _words(result: Result, column: str) -> list[str]:
    return (result["answers"].get(column[1:]) or result["answers"].get("0", "")).split()
