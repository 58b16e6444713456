"""Checks what the page asks to store, so that the ledger holds only what can be added up."""

import json
import re
from typing import Any

from autograder.common.errors import UsageError
from autograder.staff.ledger.actions import Change, Key
from autograder.staff.marking_page.live_class import LiveClass
from autograder.staff.marking_page.requests import entry, field, need
from autograder.staff.marking_page.views import own_files
from autograder.staff.marks.holds import SETTLING
from autograder.staff.marks.rubric import removed_unseen
from autograder.wording.results import tidy

LONGEST_TEXT = 5000


def change_for(live: LiveClass, given: Any, window: str) -> Change:
    need(1 <= len(field(given, "key", list)) <= len(Key._fields))
    key, decisions = Key(*map(str, given["key"])), live.decisions
    value, basis = _checked(live, key, field(given, "value")), text(field(given, "basis"))
    # A marker who has a side of their own changes only that, unless they choose between sides.
    own = [each.id for each in decisions.current(key) if each.window == window]
    seen = (
        own
        if own and not given.get("isChoice")
        else [str(each) for each in field(given, "seen", list)]
    )
    if key.kind == "rubric":
        basis = "" if value else json.dumps(decisions.holders(key.subject))
    if key.kind == "answer" and value:
        # An item that is given only now stays, so that its removal is shown as a doubt.
        earlier = (each.value for each in decisions.history(key) if each.id in seen and each.value)
        gone = removed_unseen(
            decisions, key.student, [i for each in earlier for i in each["items"]]
        )
        value["items"] = [item for item in value["items"] if item not in gone]
    return Change(key, value, basis, seen)


def _checked(live: LiveClass, key: Key, value: Any) -> Any:
    worth = {str(number): points for number, points in live.course.question_points.items()}
    if key.kind == "rubric":
        number = re.fullmatch(r"(\d+)\.\w{1,40}", key.subject)
        need(not key.student)
        most = entry(worth, number and number[1])
        if value is None:
            return None
        points = _number(field(value, "points"), -most, most)
        return {"text": text(field(value, "text"), "An item"), "points": points, "out_of": most}
    need(key.student in live.places)
    if key.kind in SETTLING and value is None:
        return None
    need(key.kind in ("answer", "answer_comment", "adjustment", "line", "flag"))
    if value is None:
        return None
    if key.kind == "answer":
        most = entry(worth, key.subject)
        typed = None if field(value, "points") is None else _number(field(value, "points"), 0, most)
        items = sorted({text(item) for item in field(value, "items", list)})
        is_blank = not items and typed is None
        return None if is_blank else {"items": items, "points": typed, "out_of": most}
    if key.kind == "answer_comment":
        need(key.subject in worth)
        return text(value) or None
    if key.kind == "adjustment":
        parts = live.results[live.places[key.student]]["parts"]
        part = entry({each["name"]: each for each in parts}, key.subject)
        score = _number(field(value, "score"), 0, part["max_score"])
        return {"score": score, "reason": text(field(value, "reason"), "The reason")}
    if key.kind == "line":
        module, _, line = key.subject.rpartition(":")
        name, source = entry(own_files(live, key.student), module)
        lines = source.split("\n")
        if not line.isdecimal() or not 0 < int(line) <= len(lines):
            raise UsageError(f"That file has no line {line or 'without a number'}.")
        code, said = lines[int(line) - 1].strip()[:300], text(field(value, "text"), "A comment")
        return {"file": name, "line": int(line), "code": code, "text": said}
    return True


def text(value: Any, required: str = "") -> str:
    need(isinstance(value, str))
    if len(value) > LONGEST_TEXT:
        raise UsageError(f"That text is over {LONGEST_TEXT:,} characters.")
    if required and not value.strip():
        raise UsageError(f"{required} cannot be empty.")
    return str(value.strip().encode("utf-8", "replace").decode())


def _number(value: Any, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise UsageError(f"That must be a number from {least:g} to {most:g}.")
    return tidy(value)
