"""Recognises an LMS's gradebook export: who is in each row, and which column takes the mark."""

import math
import re
from dataclasses import dataclass

from autograder.common.errors import UsageError
from autograder.staff.marks.sheets import number_in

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
_MAXIMUM_IN_HEADER = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)([\d.,]*\d)")
_PARTICIPANT = re.compile(r"[^\d@]+?(\d+)")


@dataclass
class Person:
    row: list[str]
    ids: dict[str, str]  # By column.
    name: str
    maximum: float  # NaN if the file does not say.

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


def read_layout(rows: list[list[str]], wanted: str | None, course_title: str) -> Layout:
    header, *body = [row for row in rows if any(cell.strip() for cell in row)] or [[]]
    names = [cell.strip().lower() for cell in header]
    lms = _which_lms(names, body)
    if lms == "moodle":
        names[0] = "identifier"  # In whatever language it is.
    column = _mark_column(lms, [cell.strip() for cell in header], wanted, course_title)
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
        if lms == "canvas" and row[0].strip() == "Points Possible" and column < len(row):
            maximum = number_in(row[column])
        elif lms == "moodle" and (found := _PARTICIPANT.fullmatch(ids.get("identifier", ""))):
            name = cells.get("full name", "") if "grade" in names else row[1]
            most = number_in(cells.get("maximum grade") or "".join(row[column + 1 : column + 2]))
            people.append(Person(row, {**ids, "identifier": found[1]}, name, most))
        elif ids:
            name = " ".join(cells[each] for each in _NAME_COLUMNS if cells.get(each))
            people.append(Person(row, ids, name, maximum))
    comments = names.index("feedback comments") if "feedback comments" in names else None
    return Layout(lms, column, header[column], comments, people)


def _which_lms(names: list[str], body: list[list[str]]) -> str:
    if "end-of-line indicator" in names or "orgdefinedid" in names:
        return "brightspace"
    if "id" in names and "section" in names:
        return "canvas"
    if "username" in names and any("|" in name or name == "last name" for name in names):
        return "blackboard"
    has_participants = body and all(_PARTICIPANT.fullmatch(row[0].strip()) for row in body)
    if names[:1] == ["identifier"] or (has_participants and len(names) > 4):
        return "moodle"
    raise UsageError(
        "That is not a gradebook from Canvas, Moodle, Blackboard or Brightspace: "
        f"its columns begin {', '.join(names[:5]) or 'nowhere'}."
    )


def _mark_column(lms: str, header: list[str], wanted: str | None, course_title: str) -> int:
    matches = (re.fullmatch(_MARK_COLUMNS[lms], cell) for cell in header)
    titles = {index: found[1] for index, found in enumerate(matches) if found}

    def containing(text: str) -> list[int]:
        return [index for index in titles if text.casefold() in header[index].casefold()]

    if wanted is None:
        ours = (course_title.casefold(), "blackjack")
        choices = [i for i, title in titles.items() if len(titles) == 1 or title.casefold() in ours]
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
