"""Whose each group, extension and unmatched row of marks is, or may be."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from autograder.assignment.course import Course
from autograder.staff import identity
from autograder.staff.ledger.actions import Decisions, Key, checksum
from autograder.staff.marks.results import AutoResult

_LEAST_LIKENESS = 0.75  # Of a mistyped id to the real one.


class Extension(NamedTuple):
    key: str  # As course.toml has it.
    until: datetime
    owners: list[str]
    possible_owners: list[str]


class Roster:
    """Every id and name by which the students of a class are known."""

    def __init__(self, results: Sequence[AutoResult], decisions: Decisions, course: Course) -> None:
        self.decisions, self.students = decisions, [result["student"] for result in results]
        self.partners = {result["student"]: result["partners"] for result in results}
        keys = list(course.groups)
        matches = identity.match_ids(self.students, keys).items()
        self.groups = {found[0]: keys[at] for at, found in matches if len(found) == 1}
        self.members = {student: course.groups[key] for student, key in self.groups.items()}
        self.ids: dict[str, list[str]] = {}
        self.gradebook_ids: dict[str, list[str]] = {}
        self.names: dict[str, list[str]] = {}
        for result in results:
            student = result["student"]
            typed = decisions.value(Key("gradebook_id", student)) or ""
            rows = decisions.value(Key("gradebook_rows", student)) or []
            self.ids[student] = [student, *result["ids"], typed]
            self.gradebook_ids[student] = [each for row in rows for each in row["ids"]]
            self.names[student] = [result["name"], *(row["name"] for row in rows)]
        # The gradebook's people who had no hand-in. One of them may have joined the class since.
        others = decisions.value(Key("gradebook_rows")) or {}
        is_of_this_class = others.get("class") == checksum(*self.students)
        self._others = others["rows"] if is_of_this_class else []

    def called(self, key: str) -> list[str]:
        """The students with this id, or else with this name."""
        for ids in (self.ids, self.gradebook_ids):
            if found := _having(key, ids):
                return found
        names = self.names.items()
        return [s for s, own in names if any(identity.similar_name(key, name) for name in own)]

    def is_someone_elses(self, key: str) -> bool:
        return any(
            _having(key, {"": row["ids"]}) or identity.similar_name(key, row["name"])
            for row in self._others
        )

    def claims(self, kind: str, subject: str) -> dict[str, bool]:
        """For whom a marker has said that this is, or is not, theirs."""
        said = {s: self.decisions.value(Key(kind, s, subject)) for s in self.students}
        return {student: value["is_theirs"] for student, value in said.items() if value}


def _having(wanted: str, ids: Mapping[str, Sequence[str]]) -> list[str]:
    return [s for s in ids if any(identity.same_id(wanted, each) for each in ids[s])]


def extensions(roster: Roster, course: Course) -> list[Extension]:
    """A member's extension is their whole group's."""
    found = [_extension(roster, *each) for each in course.deadline.extensions.items()]
    # One that runs to the day of a later stage goes to that stage, but may have been meant here.
    due = course.deadline.due
    for stage in course.stages if course.stage else ():
        for key, until in stage.extensions.items():
            is_on_its_day = stage.due and until.date() == stage.due.date()
            if due and until > due and is_on_its_day and key not in course.deadline.extensions:
                later = _extension(roster, key, until)
                claims = roster.claims("extension", key)
                undecided = [student for student in later.owners if student not in claims]
                found.append(Extension(key, until, [s for s in claims if claims[s]], undecided))
    return found


def _extension(roster: Roster, key: str, until: datetime) -> Extension:
    claims, groups = roster.claims("extension", key), _having(key, roster.members)
    called = _having(key, roster.ids) if groups else roster.called(key)
    owners = [student for student, is_theirs in claims.items() if is_theirs]
    owners += [*groups, *(called if len(called) == 1 else [])]
    if owners or (not called and roster.is_someone_elses(key)):
        partners = [partner for student in owners for partner in roster.partners[student]]
        return Extension(key, until, [*owners, *partners], [])
    return Extension(key, until, [], [s for s in called or roster.students if s not in claims])


def possible_owners(roster: Roster, row: Mapping[str, Any]) -> list[str]:
    """Of a row of marks whose id is no student's."""
    text, name = row["student"], row["name"]
    found = [student for each in (text, name) if each for student in roster.called(each)]
    if not found and not roster.is_someone_elses(text):
        found = _with_lost_letters(roster, text) or _most_like(roster, text, name)
        found = found or [student for student in row["without_rows"] if student in roster.ids]
    claims = roster.claims("row", text)
    return [student for student in dict.fromkeys(found) if student not in claims]


def _with_lost_letters(roster: Roster, text: str) -> list[str]:
    """An old encoding saves a letter that it lacks as a question mark or as a plain letter."""
    pattern = re.compile(".".join(map(re.escape, re.split("[?\ufffd]", text))), re.IGNORECASE)
    return [
        student
        for student in roster.students
        if pattern.fullmatch(student) or identity.similar_name(text, student)
    ]


def _most_like(roster: Roster, text: str, name: str) -> list[str]:
    # A row with a name that is not the student's is not theirs, however close the id.
    likeness = {
        student: SequenceMatcher(None, text.casefold(), student.casefold()).ratio()
        for student in roster.students
        if not name or "?" in name or not any(roster.names[student])
    }
    best = max([_LEAST_LIKENESS, *likeness.values()])
    return [student for student, ratio in likeness.items() if ratio == best]
