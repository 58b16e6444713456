"""Recognises an LMS's gradebook export: who is in each row, and which column takes the mark."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.common.errors import UsageError
from autograder.staff.folder.sheets import number_in

_ID_COLUMNS = (
    "id", "sis user id", "sis login id", "integration id", "identifier", "id number", "username",
    "student id", "orgdefinedid", "email", "email address",
)  # fmt: skip
_NAME_COLUMNS = ("student", "full name", "first name", "last name", "firstname", "lastname")
_MARK_COLUMNS = {
    "canvas": r"(.+) \(\d+\)",
    "blackboard": r"(?!(?:Weighted )?Total \[)(.+?)(?: \[.*\])? ?\|\d+",
    "brightspace": r"(.+) Points Grade(?: <.*>)?",
    "moodle": r"(Grade)",
}
_MAXIMUM_IN_HEADER = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)([\d.,]*\d)", re.I)
_CANVAS_NEEDS = (*_ID_COLUMNS, *_NAME_COLUMNS, "root account", "section")
_EMPTY_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with"}
_SUBMITTED = "last modified (submission)"
_PARTICIPANT = re.compile(r"([^\d@]+?)\s*(\d+)")


@dataclass
class Person:
    row: list[str]
    ids: dict[str, str]  # By column.
    name: str
    maximum: float  # NaN if the file does not say.
    # The rest are from a Moodle worksheet, as it wrote them.
    anonymous_name: str = ""  # "Participant", in the file's language.
    submitted: str = ""
    status: str = ""
    group: str = ""
    due: str = ""
    unnamed: list[str] = field(default_factory=list)  # In another language: all before the grade.

    @property
    def label(self) -> str:
        identifier = next(iter(self.ids.values()), "")
        return (
            f"{self.name} ({identifier})" if self.name and identifier else self.name or identifier
        )


@dataclass
class Layout:
    lms: str
    column: int
    title: str
    comment_column: int | None
    people: list[Person]
    upload_rows: list[list[str]]  # The rows, and the columns, that an upload may carry.
    upload_columns: list[int] | None = None  # None for all.


def read_layout(
    rows: list[list[str]],
    wanted: str | None,
    our_names: Sequence[str],
    stage: str = "",
    used_before: Sequence[str] = (),
) -> Layout:
    """`wanted` is the column that was named. `used_before` are past exports', latest first."""
    all_rows, rows = rows, [row for row in rows if any(cell.strip() for cell in row)] or [[]]
    lms, top = _find_header(rows)
    header, body = [cell.strip() for cell in rows[top]], rows[top + 1 :]
    names = _column_names(lms, header, body)
    if wanted is None:
        wanted = next((title for title in used_before if title in header), None)
    if stage and lms != "moodle" and wanted is None:  # A Moodle worksheet has just one column.
        wanted = _stage_column(header, stage)
    column = _mark_column(lms, header, names, wanted, our_names)
    if names[column] in (*_ID_COLUMNS, *_NAME_COLUMNS, "section"):
        raise UsageError(f"{header[column]} says who a student is, so it cannot take the marks.")
    stated = _MAXIMUM_IN_HEADER.search(header[column])
    maximum = number_in(stated[1]) if stated else math.nan

    people = []
    for row in body:
        cells = {name: cell.strip() for name, cell in zip(names, row, strict=False)}
        ids = {
            name: cells[name].lstrip("#") for name in _ID_COLUMNS if cells.get(name, "").strip("#")
        }
        name = " ".join(cells[each] for each in _NAME_COLUMNS if cells.get(each))
        if lms == "canvas" and name.lower().split() == ["points", "possible"] and column < len(row):
            maximum = number_in(row[column])
        elif lms == "moodle" and (found := _PARTICIPANT.fullmatch(ids.get("identifier", ""))):
            most, ids["identifier"] = number_in(cells.get("maximum grade", "")), found[2]
            texts = (cells.get(each, "") for each in (_SUBMITTED, "status", "group", "due date"))
            person = Person(row, ids, name, most, found[1])
            person.submitted, person.status, person.group, person.due = texts
            if "status" not in names:
                person.unnamed = [cell.strip() for cell in row[:column]]
            people.append(person)
        elif ids:
            people.append(Person(row, ids, name, maximum))
    comments = names.index("feedback comments") if "feedback comments" in names else None
    if lms != "canvas":
        return Layout(lms, column, header[column], comments, people, all_rows)
    # Canvas takes a stale cell of any other assignment as a change.
    needed = [at for at, name in enumerate(names) if name in _CANVAS_NEEDS or at == column]
    return Layout(lms, column, header[column], None, people, rows[top:], needed)


def _find_header(rows: list[list[str]]) -> tuple[str, int]:
    """Which LMS wrote it, and its header's place, since there may be a title above that."""
    for top, row in enumerate(rows[:20]):
        names = [cell.strip().lower() for cell in row]
        if "end-of-line indicator" in names or "orgdefinedid" in names:
            return "brightspace", top
        if "id" in names and "section" in names:
            return "canvas", top
        has_column_ids = any(re.search(r"\|\d+$", name) for name in names)
        if has_column_ids or {"username", "last name"} <= {*names}:
            return "blackboard", top
        below = rows[top + 1 : top + 2]
        has_participant = any(map(_is_participant, below[0] if below else ()))
        if "identifier" in names or (has_participant and sum(map(bool, names)) > 4):
            return "moodle", top
    raise UsageError(
        "That is not a gradebook from Canvas, Moodle, Blackboard or Brightspace: "
        f"its columns begin {', '.join(rows[0][:5]) or 'nowhere'}."
    )


def _is_participant(cell: str) -> bool:
    return bool(_PARTICIPANT.fullmatch(cell.strip()))


def _column_names(lms: str, header: list[str], body: list[list[str]]) -> list[str]:
    """In lower case. In another language, the columns that matter are known by their content."""
    names = [" ".join(cell.lower().split()) for cell in header]
    columns = [
        [row[at].strip() if at < len(row) else "" for row in body] for at in range(len(names))
    ]
    if lms == "blackboard" and "username" not in names:
        names[:3] = "last name", "first name", "username"
    if lms == "moodle" and "identifier" not in names:
        first = next(
            (at for at, cells in enumerate(columns) if all(map(_is_participant, cells))), 0
        )
        # The maximum is the same in every row, and the grade comes just before it.
        fixed = [
            at for at, cells in enumerate(columns) if len({*cells}) == 1 and number_in(cells[0]) > 0
        ]
        names[first] = "identifier"
        if fixed and fixed[-1] > first + 1:
            names[fixed[-1] - 1 : fixed[-1] + 1] = "grade", "maximum grade"
            if fixed[-1] + 4 < len(names):  # Then come "can be changed", and two times.
                names[fixed[-1] + 2] = _SUBMITTED
        if fixed and fixed[-1] > first + 3:  # With anonymous marking, only the status is between.
            names[first + 1] = "full name"
    return names


def _stage_column(header: list[str], stage: str) -> str:
    """Week 1 is neither Week 10, nor whichever column happens to be the only one."""
    titles = [re.sub(r" \(\d+\)$| \[.*| ?\|\d+$| Points Grade.*", "", cell) for cell in header]
    pattern = re.compile(rf"(?<!\w){re.escape(stage)}(?!\w)", re.IGNORECASE)
    found = [cell for cell, title in zip(header, titles, strict=True) if pattern.search(title)]
    # Canvas adds totals for each group of assignments, which take no marks.
    found = [cell for cell in found if not re.search(r" (Current|Final) (Score|Points)$", cell)]
    if len(found) != 1:
        raise UsageError(
            f"{len(found) or 'No'} columns are named after {stage}. Name one with --column."
        )
    return found[0]


def _mark_column(
    lms: str, header: list[str], names: list[str], wanted: str | None, our_names: Sequence[str]
) -> int:
    cells = names if lms == "moodle" else header
    matches = (re.fullmatch(_MARK_COLUMNS[lms], cell, re.IGNORECASE) for cell in cells)
    titles = {index: found[1] for index, found in enumerate(matches) if found}

    def containing(text: str) -> list[int]:
        return [index for index in titles if text.casefold() in header[index].casefold()]

    if wanted is None:
        ours = [name.casefold() for name in our_names]
        choices = [index for index, title in titles.items() if title.casefold() in ours]
        if len(titles) == 1 and not choices:
            ((index, title),) = titles.items()
            if lms != "moodle" and _words(title).isdisjoint(_words(" ".join(ours))):
                raise UsageError(
                    f"The only assignment column, {header[index]!r}, does not look like "
                    f"{our_names[0]!r}. If it is the right one, name it with --column."
                )
            choices = [index]
    else:
        choices = [
            index
            for index, cell in enumerate(header)
            if wanted.casefold() in (cell.casefold(), titles.get(index, cell).casefold())
        ] or containing(wanted)
    if len(choices) == 1:
        return choices[0]
    if not titles:
        raise UsageError(
            "No assignment column was found. Create it first, or name it with --column."
        )
    listed = ", ".join(repr(header[index]) for index in choices or titles)
    raise UsageError(f"Say which column takes the marks, with --column: {listed}.")


def _words(title: str) -> set[str]:
    """Without numbers, since Lab 2 is not Quiz 2."""
    return set(re.findall(r"[^\W\d_]+", title.casefold())) - _EMPTY_WORDS
