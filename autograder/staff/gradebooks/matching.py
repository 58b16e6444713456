"""Pairs hand-ins with gradebook rows. A match that is not certain is no match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.staff import identity
from autograder.staff.gradebooks.layout import Layout, Person
from autograder.staff.marks.results import FinalResult

# The one column that holds the id which an LMS puts in its download's names. Brightspace's
# is in none of them, and could equal another student's number by chance.
_DOWNLOAD_ID = {"canvas": "id", "moodle": "identifier", "blackboard": "username"}


class Match(NamedTuple):
    person: Person
    is_exact: bool  # Letter for letter. Others are listed for the instructor to see.


Claims = dict[str, dict[int, bool]]  # For each student, the rows that may be theirs.


def for_each_member(results: Sequence[FinalResult]) -> list[FinalResult]:
    """A group's result once for each of its members, under their gradebook id."""
    people: list[FinalResult] = []
    for result in results:
        for member in result["members"]:
            name = f"of the group {result['student']}"
            people.append({**result, "student": member, "name": name, "gradebook_id": member})
        people += [] if result["members"] else [result]
    return people


def match(results: Sequence[FinalResult], layout: Layout) -> dict[str, Match]:
    """Each matched student's row: by the id that the instructor gave, by id, then by name."""
    own_id = _DOWNLOAD_ID.get(layout.lms, "")
    every_id = list(dict.fromkeys(column for person in layout.people for column in person.ids))
    # A Moodle participant's number means something only in its own assignment's download.
    lasting_ids = [column for column in every_id if column != "identifier"]
    given = {r["student"]: [r["gradebook_id"].lstrip("#")] for r in results if r["gradebook_id"]}
    rest = [result for result in results if result["student"] not in given]
    downloaded = {r["student"]: r for r in rest if own_id and r["source"] == layout.lms}
    # With an id that should have matched, a namesake is someone else.
    others = [result for result in rest if result["student"] not in downloaded]
    chosen = {
        r["student"]: ([r["student"]] if r["source"] in ("folder", "nbgrader") else [])
        + r.get("ids", [])
        for r in others
    }

    by_download = _by_id({student: [student] for student in downloaded}, layout, [own_id])
    if layout.lms == "moodle":
        by_download = {
            student: rows
            for student, rows in by_download.items()
            if all(_is_that_participant(downloaded[student], layout.people[row]) for row in rows)
        }
    emailed = {r["student"]: [r["student"]] for r in others if r["sent_by_hand"]}
    by_choice = _by_id(emailed, layout, [own_id]) | _by_id(chosen, layout, lasting_ids)
    rounds = (
        _by_id(given, layout, every_id, may_have_lost_zeros=True),
        by_download,
        by_choice,
        _by_name(others, layout),
    )
    matched: dict[str, Match] = {}
    settled: set[str] = set()  # An id that was ambiguous is not then decided by a name.
    taken: set[int] = set()
    for offered in rounds:
        claims = {student: rows for student, rows in offered.items() if student not in settled}
        rivals = Counter(row for rows in claims.values() for row in rows)
        for student, rows in claims.items():
            (row, is_exact), *more = rows.items()
            if not more and rivals[row] == 1 and row not in taken:
                matched[student] = Match(layout.people[row], is_exact)
        settled |= claims.keys()
        if offered is by_choice:
            taken |= {row for rows in by_download.values() for row in rows}
        if offered is not by_download:  # Two ids of one person are two hand-ins of theirs.
            taken |= rivals.keys()
    return matched


def _by_id(
    ids: dict[str, list[str]], layout: Layout, columns: list[str], may_have_lost_zeros: bool = False
) -> Claims:
    owners: dict[str, list[str]] = {}
    for student, own in ids.items():
        for each in own:
            owners.setdefault(each, []).append(student)
    claims: Claims = {}
    for cells in _id_cells(layout, columns):
        kept_zeros = any(cell.startswith("0") and cell.isdecimal() for cell in cells)
        for row, found in identity.match_ids(owners, cells).items():
            for each in found:
                is_exact = identity.exact_id(each).casefold() == cells[row].casefold()
                if is_exact or may_have_lost_zeros or not (kept_zeros and each.startswith("0")):
                    for student in owners[each]:
                        claims.setdefault(student, {}).setdefault(row, is_exact)
    return claims


def _id_cells(layout: Layout, columns: list[str]) -> Iterator[list[str]]:
    for column in columns:
        cells = [identity.exact_id(person.ids.get(column, "")) for person in layout.people]
        yield cells
        if any("@" in cell for cell in cells):
            yield [cell.partition("@")[0] for cell in cells]


def _by_name(results: Sequence[FinalResult], layout: Layout) -> Claims:
    rows: dict[str, set[int]] = {}
    for row, person in enumerate(layout.people):
        for key in identity.name_keys(identity.flattened(person.name)):
            rows.setdefault(key, set()).add(row)
    claims: Claims = {}
    for result in results:
        name = result["name"] or result["student"]
        near = {
            row for key in identity.name_keys(identity.flattened(name)) for row in rows.get(key, ())
        }
        same = {row: True for row in near if identity.same_name(name, layout.people[row].name)}
        similar = {
            row: False for row in near if identity.similar_name(name, layout.people[row].name)
        }
        if similar:
            claims[result["student"]] = same or similar
    return claims


def _is_that_participant(result: FinalResult, person: Person) -> bool:
    """The same number may be a group's, or someone's in another class, so the name must agree."""
    name = result["name"]
    is_anonymous = not name or any(
        identity.same_name(name, n) for n in (person.anonymous_name, identity.ANONYMOUS)
    )
    if is_anonymous or has_group_in_front(name, person):
        return True
    return any(identity.similar_name(name, cell) for cell in (person.name, *person.row))


def has_group_in_front(name: str, person: Person) -> bool:
    """An older Moodle gives each member a copy of the group's work, as "Team A-Ada Quill"."""
    splits = ((name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == "-")
    return any(
        any(identity.similar_name(own, each) for each in (person.name, person.anonymous_name))
        and any(identity.similar_name(group, cell) for cell in person.row)
        for group, own in splits
    )
