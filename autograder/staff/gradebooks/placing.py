"""Which gradebook rows get each hand-in's mark. A group's goes to several."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from autograder.staff import identity
from autograder.staff.gradebooks.layout import Layout, Person
from autograder.staff.gradebooks.matching import for_each_member, match
from autograder.staff.marks.results import FinalResult, who

_NO_HAND_IN = "In the gradebook, but with no hand-in (left as they were)"
_NO_ROW = "Handed in, but not found in the gradebook (set gradebook_id in marks.csv)"
_NO_MEMBER = "In [groups], but not found in the gradebook"
_LEFT_OUT = "Handed in for a group, but not among its members in [groups], so no mark was entered"
_TWO_HAND_INS = "Two hand-ins are theirs, so no mark was entered (`grade --drop` one of them)"
_NOT_EXACT = "Matched although spelt differently, so please check"


class Remarks(dict[str, list[str]]):
    """Who is to be listed under each heading."""

    def add(self, heading: str, name: str) -> None:
        self.setdefault(heading, []).append(name)


class Place(NamedTuple):
    student: str
    person: Person
    label: str  # For lists.


def places(results: Sequence[FinalResult], layout: Layout, remarks: Remarks) -> list[Place]:
    """A row that two hand-ins claim gets neither."""
    in_groups: dict[str, list[Person]] = {}
    for person in (person for person in layout.people if person.group):
        in_groups.setdefault(_plain(person.group), []).append(person)
    found = [
        Place(result["student"], person, f"{person.label}, of {result['name']}")
        for result in results
        if result["source"] == "moodle" and not result["members"]
        for person in in_groups.get(_plain(result["name"]), ())
    ]
    teams = {place.student for place in found}
    alone = [r for r in results if not r["members"] and r["student"] not in teams]
    groups = [result for result in results if result["members"]]
    student_of = {result["page"]: result["student"] for result in results}
    for people, unmatched in ((alone, _NO_ROW), (for_each_member(groups), _NO_MEMBER)):
        matches = match(people, layout)
        for result in people:
            if (matched := matches.get(result["student"])) is None:
                remarks.add(unmatched, who(result))
                continue
            found.append(Place(student_of[result["page"]], matched.person, who(result)))
            if not matched.is_exact:
                remarks.add(_NOT_EXACT, f"{who(result)} as {matched.person.label}")
    claims = Counter(id(place.person) for place in found)
    senders = {id(each.person) for each in match(groups, layout).values()}
    for person in layout.people:
        if claims[id(person)] > 1:
            remarks.add(_TWO_HAND_INS, person.label)
        elif not claims[id(person)]:
            remarks.add(_LEFT_OUT if id(person) in senders else _NO_HAND_IN, person.label)
    return [place for place in found if claims[id(place.person)] == 1]


def _plain(group: str) -> str:
    """Moodle leaves some signs out of the names in a download. Team 1 2 is not Team 2 1."""
    return " ".join(re.findall(r"[^\W_]+", identity.composed(group).casefold()))


def is_groups_own(result: FinalResult, person: Person) -> bool:
    """Whether Moodle's download has this work under the name and id of this person's group."""
    if result["source"] != "moodle" or identity.similar_name(result["name"], person.name):
        return False
    cells = [person.group] if person.group else person.unnamed
    return _plain(result["name"]) in {_plain(cell) for cell in cells if cell}
