"""Which marks have changed since they were last reported, and why."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from autograder.assignment.course import Course
from autograder.staff.ledger.actions import checksum
from autograder.staff.marks.results import FinalResult
from autograder.wording.results import checks_of, tidy

_SETTINGS = {
    "points": "the points changed",
    "tests_points": "the points changed",
    "slip_credit": "slip_credit changed",
    "rules": "the rules changed",
    "provided": "the provided parts changed",
    "limits": "the limits changed",
    "seed": "the seed changed",
}


class Snapshot(TypedDict):
    """One student's marks. The ledger keeps the last that was reported."""

    total: float
    score: float
    code: str
    parts: dict[str, float]
    lost: dict[str, float]  # By check.
    by_hand: dict[str, float]  # By column of marks.csv.
    adjusted: dict[str, float]  # The parts whose marks were set by hand.
    late_penalty: float
    days_late: int


def snapshot(result: FinalResult) -> Snapshot:
    parts = {part["name"]: part["score"] for part in result["parts"]}
    by_hand = {f"q{n}": mark for n, mark in result["written"].items()}
    by_hand["override"] = result["override"]
    lost = {check["id"]: tidy(check["max_score"] - check["score"]) for check in checks_of(result)}
    return {
        "total": result["total"],
        "score": result["score"],
        "code": checksum(sorted(result["checksums"].items())),
        "parts": parts,
        "lost": {name: marks for name, marks in lost.items() if marks},
        "by_hand": {name: mark for name, mark in by_hand.items() if mark is not None},
        "adjusted": {a["part"]: tidy(parts[a["part"]] + a["by"]) for a in result["adjustments"]},
        "late_penalty": result["late_penalty"],
        "days_late": result["days_late"] or 0,
    }


def changes(
    earlier: Mapping[str, Snapshot],
    now: Mapping[str, Snapshot],
    before: Course,
    after: Course,
    with_first_marks: bool,
) -> Iterator[str]:
    """A line for each student with any mark that differs, and one below it for each such mark."""
    for student in (student for student in now if student in earlier):
        old, new = earlier[student], now[student]
        reasons = list(_parts(old, new, before, after))
        is_first_marking = (
            not reasons
            and (old["days_late"], before.deadline) == (new["days_late"], after.deadline)
            and old["by_hand"].items() <= new["by_hand"].items()
            and old["adjusted"].items() <= new["adjusted"].items()
        )
        reasons += [*_by_hand(old, new, before, after), *_lateness(old, new)]
        if reasons and (with_first_marks or not is_first_marking):
            yield f"  {student}: {old['total']:g} -> {new['total']:g}"
            yield from (f"    {reason}" for reason in reasons)


def _parts(old: Snapshot, new: Snapshot, before: Course, after: Course) -> Iterator[str]:
    olds, news = old["parts"], new["parts"]
    for name in (name for name in olds if name not in news):
        yield f"{name} {olds[name]:g} -> none: it is no longer assigned"
    differing = [c for c in old["lost"] | new["lost"] if old["lost"].get(c) != new["lost"].get(c)]
    waivers = {*before.waived} ^ {*after.waived}
    for name, score in news.items():
        if name not in olds:
            yield f"{name} none -> {score:g}: it is newly assigned"
        elif olds[name] != score:
            checks = [check for check in differing if check.partition(".")[0] == name]
            causes = [
                f"{check} is {'now' if check in after.waived else 'no longer'} waived"
                for check in checks
                if check in waivers
            ]
            if others := [check for check in checks if check not in waivers]:
                causes.append(f"{_cause(old, new, before, after)} ({', '.join(others)})")
            why = "; ".join(causes) or _cause(old, new, before, after)
            yield f"{name} {olds[name]:g} -> {score:g}: {why}"


def _cause(old: Snapshot, new: Snapshot, before: Course, after: Course) -> str:
    found = [said for key, said in _SETTINGS.items() if getattr(before, key) != getattr(after, key)]
    if before.assignment.fingerprint != after.assignment.fingerprint:
        found.append("the assignment changed")
    if old["code"] != new["code"]:
        found.insert(0, "the hand-in changed")
    if not found and before.waived != after.waived:
        return "a waiver changed which edit would fix the part"
    return " and ".join(dict.fromkeys(found)) or "the checks changed"


def _by_hand(old: Snapshot, new: Snapshot, before: Course, after: Course) -> Iterator[str]:
    if "override" in new["by_hand"] and old["score"] != new["score"]:
        override = new["by_hand"]["override"]
        yield f"the override, {override:g}, still replaces the score, now {new['score']:g}"
    for part, mark in new["adjusted"].items():
        if old["adjusted"].get(part) == mark and old["parts"].get(part) != new["parts"][part]:
            yield f"{part} was set by hand to {mark:g}, which still replaces its new score"
    olds, news = (
        each["by_hand"] | {f"the mark for {part}": m for part, m in each["adjusted"].items()}
        for each in (old, new)
    )
    for name in olds | news:
        if olds.get(name) != news.get(name):
            was, now = (f"{each[name]:g}" if name in each else "none" for each in (olds, news))
            is_scaled = name.startswith("q") and _worth(before, name) != _worth(after, name)
            why = "the points changed" if is_scaled and name in olds else "marked by hand"
            yield f"{name} {was} -> {now}: {why}"


def _lateness(old: Snapshot, new: Snapshot) -> Iterator[str]:
    if old["late_penalty"] != new["late_penalty"]:
        why = f"days late {old['days_late']} -> {new['days_late']}"
        if old["days_late"] == new["days_late"]:
            why = "its rate, or the marks that it is a share of, changed"
        yield f"late penalty {old['late_penalty']:g} -> {new['late_penalty']:g}: {why}"


def _worth(course: Course, column: str) -> float | None:
    return course.question_points.get(int(column[1:]))
