"""What a regrade changed, and why."""

from collections.abc import Iterator, Sequence

from autograder.assignment.course import Course
from autograder.feedback.results import PartResult, Result, tidy

_ADJUSTMENT = "adjustment to "
_SETTINGS = {
    "points": "the points changed",
    "tests_points": "the points changed",
    "slip_credit": "slip_credit changed",
    "aces_may_count_one": "the rule for aces changed",
    "provided": "the provided parts changed",
    "limits": "the limits changed",
    "seed": "the seed changed",
}


def changes(
    earlier: Sequence[Result], now: Sequence[Result], before: Course, after: Course
) -> Iterator[str]:
    """A line for each student with any mark that differs, and one below it for each such mark."""
    was = {result["student"]: result for result in earlier}
    for new in (result for result in now if result["student"] in was):
        old = was[new["student"]]
        if reasons := [*_parts(old, new, before, after), *_by_hand(old, new, before, after)]:
            yield f"  {new['student']}: {old['total']:g} -> {new['total']:g}"
            yield from (f"    {reason}" for reason in reasons)


def replaced_marks(earlier: Sequence[Result], now: Sequence[Result]) -> Iterator[str]:
    """Marks by hand that had another value before, as when an older sheet is saved over a newer."""
    was = {result["student"]: _manual_marks(result) for result in earlier}
    for result in now:
        old, new = was.get(result["student"], {}), _manual_marks(result)
        for name in (name for name in new if old.get(name, new[name]) != new[name]):
            yield f"{result['student']}: {name} was {old[name]:g}, and is now {new[name]:g}."


def _parts(old: Result, new: Result, before: Course, after: Course) -> Iterator[str]:
    olds, news = ({part["name"]: part for part in each["parts"]} for each in (old, new))
    for name in (name for name in olds if name not in news):
        yield f"{name} {olds[name]['score']:g} -> none: it is no longer assigned"
    for name, part in news.items():
        if name not in olds:
            yield f"{name} none -> {part['score']:g}: it is newly assigned"
        elif olds[name]["score"] != part["score"]:
            checks = _differing_checks(olds[name], part)
            waivers = {*before.waived} ^ {*after.waived}
            causes = [
                f"{each} is {'now' if each in after.waived else 'no longer'} waived"
                for each in checks
                if each in waivers
            ]
            if others := [each for each in checks if each not in waivers]:
                causes.append(f"{_cause(old, new, before, after)} ({', '.join(others)})")
            yield f"{name} {olds[name]['score']:g} -> {part['score']:g}: {'; '.join(causes)}"


def _differing_checks(old: PartResult, new: PartResult) -> list[str]:
    olds, news = ({check["id"]: check["score"] for check in each["checks"]} for each in (old, new))
    return [name for name in olds | news if olds.get(name) != news.get(name)]


def _cause(old: Result, new: Result, before: Course, after: Course) -> str:
    found = ["the hand-in changed"] * (old["checksums"] != new["checksums"])
    found += [
        said for key, said in _SETTINGS.items() if getattr(before, key) != getattr(after, key)
    ]
    if not found and before.waived != after.waived:
        return "a waiver changed which edit would fix the part"
    return " and ".join(dict.fromkeys(found)) or "the checks changed"


def _by_hand(old: Result, new: Result, before: Course, after: Course) -> Iterator[str]:
    olds, news = _manual_marks(old), _manual_marks(new)
    if new["override"] is not None and old["score"] != new["score"]:
        yield f"the override, {new['override']:g}, still replaces the score, now {new['score']:g}"
    was_set, is_set = _adjusted_parts(old), _adjusted_parts(new)
    for name in (name for name in olds | news if olds.get(name) != news.get(name)):
        if (part := name.removeprefix(_ADJUSTMENT)) in is_set and is_set[part] == was_set.get(part):
            yield f"{part} was set by hand to {is_set[part]:g}, which still replaces its new score"
            continue
        was, now = (f"{each[name]:g}" if name in each else "none" for each in (olds, news))
        is_scaled = name.startswith("q") and before.written_points != after.written_points
        yield f"{name} {was} -> {now}: {'the points changed' if is_scaled else 'marked by hand'}"
    if old["late_penalty"] != new["late_penalty"]:
        days = f"days late {old['days_late'] or 0} -> {new['days_late'] or 0}"
        why = "its rate, or the marks that it is a share of, changed"
        why = why if old["days_late"] == new["days_late"] else days
        yield f"late penalty {old['late_penalty']:g} -> {new['late_penalty']:g}: {why}"


def _adjusted_parts(result: Result) -> dict[str, float]:
    scores = {part["name"]: part["score"] for part in result["parts"]}
    return {a["part"]: tidy(scores[a["part"]] + a["by"]) for a in result.get("adjustments", ())}


def _manual_marks(result: Result) -> dict[str, float]:
    marks = {f"q{n}": mark for n, mark in result["written"].items()} | {
        "override": result["override"]
    }
    marks |= {_ADJUSTMENT + each["part"]: each["by"] for each in result.get("adjustments", ())}
    return {name: mark for name, mark in marks.items() if mark is not None}
