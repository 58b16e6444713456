"""The list of held students, and settling one of them or a whole kind."""

from typing import Any

from autograder.common.errors import UsageError
from autograder.staff.ledger.actions import Change, checksum
from autograder.staff.marking_page.anonymity import name_of, shown_for
from autograder.staff.marking_page.live_class import FLAGS, LiveClass
from autograder.staff.marking_page.requests import entry, field
from autograder.staff.marks.basis import work_checksum
from autograder.staff.marks.choices import Choice, choices_for, described
from autograder.staff.marks.holds import KINDS, SETTLING, Hold, label_of

# Their details are a student's id or name, as someone typed it.
_NAMELESS = {
    "stray-row": "a row of marks that matches nobody may be this student's",
    "stray-extension": "this is late, but an extension that matches nobody may be meant for it",
}


def held_kinds(live: LiveClass, shows_names: bool) -> list[dict[str, Any]]:
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in KINDS}
    for at, final in live.finals.items():
        for hold in final.holds:
            rows[hold.kind].append(hold_view(live, at, hold, shows_names))
    return [
        {
            "title": kind.title,
            "step": kind.step.format(folder=live.folder.path),
            "holds": rows[name],
        }
        for name, kind in KINDS.items()
        if rows[name]
    ]


def settled(live: LiveClass, shows_names: bool) -> list[dict[str, Any]]:
    """What was chosen under Held, so that any marker can open it again."""
    rows = []
    for result in live.results:
        keys = (key for kind in SETTLING for key in live.decisions.keys(kind, result["student"]))
        for key in keys:
            for side in (each for each in live.decisions.sides(key) if each.value and each.window):
                said = f"{label_of(key)}: {described(key, side.value, live.rules)}, by {side.who}"
                rows.append(
                    {
                        "name": name_of(result, shows_names),
                        "text": said,
                        "cell": {"key": key, "basis": side.basis, "seen": [side.id]},
                    }
                )
    return rows


def hold_view(live: LiveClass, at: int, hold: Hold, shows_names: bool) -> dict[str, Any]:
    final = live.finals[at]
    text = hold.text if shows_names else _NAMELESS.get(hold.kind, hold.text)
    return {
        "id": _id(live, at, hold),
        "kind": hold.kind,
        "student": final.result["student"],
        "name": name_of(final.result, shows_names),
        "text": shown_for(final.result, shows_names, live.course.assignment)(text),
        "total": f"{final.result['total']:g} / {final.result['max_total']:g}",
        "topic": hold.key.subject if hold.key.kind == "answer" else FLAGS,
        "choices": [
            {"name": c.name, "digit": c.digit, "detail": c.detail, "isForOne": c.is_for_one}
            for c in choices_for(hold, final, live.decisions, live.rules)
        ],
    }


def _id(live: LiveClass, at: int, hold: Hold) -> str:
    """It changes with the work and the marks, so that nobody settles what they have not seen."""
    result, seen = live.results[at], [each.id for each in live.decisions.current(hold.key)]
    return checksum(hold, result["student"], work_checksum(result), result["score"], seen)


def changes_to_settle(live: LiveClass, picks: list[dict[str, Any]]) -> list[Change]:
    """Each pick has a student, a hold's id, and the digit of a choice."""
    changes: dict[object, Change] = {}
    for pick in picks:
        for change in _picked(live, pick).changes:
            changes[change.key] = change
    return list(changes.values())


def _picked(live: LiveClass, pick: dict[str, Any]) -> Choice:
    at = entry(live.places, field(pick, "student"))
    final = live.finals[at]
    for hold in (hold for hold in final.holds if _id(live, at, hold) == field(pick, "id")):
        for choice in choices_for(hold, final, live.decisions, live.rules):
            if choice.digit == field(pick, "digit"):
                return choice
    raise UsageError("That has changed since it was shown. Look at it again.")
