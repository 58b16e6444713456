"""Checks what the page asks to store, so that the store holds only what can be added up."""

import json
import re
from typing import Any

from autograder.common.errors import UsageError
from autograder.feedback.results import tidy
from autograder.staff.marking.folder import Folder
from autograder.staff.marking.views import own_files
from autograder.staff.marks.rubric import removed_unseen
from autograder.staff.marks.store import Key

LONGEST_TEXT = 5000


def to_store(folder: Folder, key: Key, value: Any, basis: str) -> tuple[Any, str]:
    """The value, and what it is given for."""
    new, store = _checked(folder, key, value), folder.store
    old = next((each for each in reversed(store.current(key)) if each.value), None)
    if key.kind == "rubric":
        return new, "" if new else json.dumps(store.holders(key.subject))
    if key.kind == "line" and old and old.value == value:  # Kept, with the code that it is about.
        return value, basis
    if key.kind == "answer" and new:
        is_a_remark = (
            old and new != old.value and {**new, "comment": ""} == {**old.value, "comment": ""}
        )
        if old and is_a_remark and (new["items"] or new["points"] is not None):
            return new, old.basis  # A comment alone settles no doubt about the mark.
        # An item that is given only now stays, so that its removal is shown as a doubt.
        gone = removed_unseen(store, key.student, old.value["items"] if old else [])
        new["items"] = [item for item in new["items"] if item not in gone]
    return new, basis


def _checked(folder: Folder, key: Key, value: Any) -> Any:
    most, numbers = folder.course.written_points, [str(n) for n in folder.course.questions]
    if key.kind == "rubric":
        _need(
            not key.student
            and re.fullmatch(r"(\d)\.\w{1,40}", key.subject)
            and key.subject[0] in numbers
        )
        return value and {
            "text": text(value["text"], "An item"),
            "points": _number(value["points"], -most, most),
        }
    _need(key.student in folder.places)
    at = folder.places[key.student]
    if value is None:
        return None
    if key.kind == "answer":
        _need(key.subject in numbers and isinstance(value["items"], list))
        points = None if value["points"] is None else _number(value["points"], 0, most)
        items = sorted({text(item) for item in value["items"]})
        answer = {"items": items, "points": points, "comment": text(value["comment"])}
        return answer if items or points is not None or answer["comment"] else None
    if key.kind == "adjustment":
        (part,) = (each for each in folder.results[at]["parts"] if each["name"] == key.subject)
        score = _number(value["score"], 0, part["max_score"])
        return {"score": score, "reason": text(value["reason"], "The reason")}
    if key.kind == "line":
        module, _, line = key.subject.rpartition(":")
        name, source = own_files(folder, at)[module]
        if not 0 < int(line) <= len(lines := source.split("\n")):
            raise UsageError(f"{name} has no line {line}.")
        code, said = lines[int(line) - 1].strip()[:300], text(value["text"], "A comment")
        return {"file": name, "line": int(line), "code": code, "text": said}
    if key.kind == "flag":
        return {"note": text(value["note"])}
    _need(key.kind == "sheet" and value["use"] in ("sheet", "page"))
    return {
        "use": value["use"],
        **{side: _number(value[side], 0, 1e6) for side in ("sheet", "page")},
    }


def text(value: Any, required: str = "") -> str:
    _need(isinstance(value, str))
    if len(value) > LONGEST_TEXT:
        raise UsageError(f"That text is over {LONGEST_TEXT:,} characters.")
    if required and not value.strip():
        raise UsageError(f"{required} cannot be empty.")
    return str(value.strip().encode("utf-8", "replace").decode())


def _number(value: Any, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise UsageError(f"That must be a number from {least:g} to {most:g}.")
    return tidy(value)


def _need(condition: object) -> None:
    if not condition:
        raise ValueError("not something that can be marked")
