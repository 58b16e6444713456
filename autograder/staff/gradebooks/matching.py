"""Pairs hand-ins with gradebook rows. A match that is not certain is no match."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout, Person

# The one column that holds the id which an LMS puts in its download's names. Brightspace's
# is in none of them, and could equal another student's number by chance.
_DOWNLOAD_ID = {"canvas": "id", "moodle": "identifier", "blackboard": "username"}
Keys = set[str]


def match(results: Sequence[Result], layout: Layout) -> dict[str, Person]:
    """Each matched student's row: by the id that the instructor gave, by id, then by name."""
    own_id = _DOWNLOAD_ID.get(layout.lms, "")

    def by_download_id(result: Result) -> Keys:
        student = result["student"].casefold()
        # A Moodle team's download is named by a group's id, which may equal a participant's.
        names = (person.name for person in layout.people if person.ids.get("identifier") == student)
        is_team = layout.lms == "moodle" and any(_disagree(result["name"], name) for name in names)
        return {student} if result["source"] == layout.lms and not is_team else set()

    def by_folder_name(result: Result) -> Keys:
        is_chosen = result["source"] in ("folder", "nbgrader")
        return {result["student"].casefold()} if is_chosen else set()

    def by_name(result: Result) -> Keys:
        # With an id that should have matched, a namesake is someone else.
        has_failed = own_id and result["source"] == layout.lms
        return set() if has_failed else _name_keys(result["name"] or result["student"])

    rounds: list[tuple[Callable[[Result], Keys], Callable[[Person], Keys]]] = [
        (lambda result: {result["gradebook_id"].lstrip("#").casefold()}, _every_id),
        (by_download_id, lambda person: {person.ids.get(own_id, "").casefold()}),
        (by_folder_name, _every_id),
        (by_name, lambda person: _name_keys(person.name)),
    ]
    matched: dict[str, Person] = {}
    for number, (result_keys, person_keys) in enumerate(rounds):
        taken = {id(person) for person in matched.values()}
        index: dict[str, dict[int, Person]] = {}
        for person in layout.people:
            for key in person_keys(person) - {""}:
                index.setdefault(key, {})[id(person)] = person
        claims = {}
        for result in results:
            if result["student"] not in matched and not (number and result["gradebook_id"]):
                found = {k: p for key in result_keys(result) for k, p in index.get(key, {}).items()}
                if len(found) == 1 and not taken & found.keys():
                    (claims[result["student"]],) = found.values()
        rivals = Counter(map(id, claims.values()))
        matched |= {student: p for student, p in claims.items() if rivals[id(p)] == 1}
    return matched


def _disagree(one: str, other: str) -> bool:
    words = [set(" ".join(_name_keys(name)).split()) - {"participant"} for name in (one, other)]
    return all(words) and words[0].isdisjoint(words[1])


def _every_id(person: Person) -> Keys:
    ids = {value.casefold() for value in person.ids.values()}
    return ids | {value.partition("@")[0] for value in ids} | {v.lstrip("0") for v in ids}


def _name_keys(name: str) -> Keys:
    """Its words in any order; and run together, as Canvas writes `Quill, Ada`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    return {" ".join(sorted(words)), "".join(words)}
