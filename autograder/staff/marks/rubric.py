"""Each question's rubric. It starts as the marking guide's list of marks."""

import json
import re
from typing import Any, NamedTuple

from autograder.assignment.course import Course
from autograder.feedback.results import tidy
from autograder.staff.marks.history import checksum
from autograder.staff.marks.questions import questions
from autograder.staff.marks.store import RESCALED, Action, Key, Store, is_clash, timestamp

_SCALE = Key("scale", "", "written")  # What a question was worth when the marks were given.


class Item(NamedTuple):
    id: str  # The question's number, a dot, and a name of its own.
    text: str
    points: float
    is_clash: bool


def start_rubrics(store: Store, course: Course) -> None:
    """The ids depend only on the content, so two copies of a folder agree when they are merged."""
    actions: list[Action] = []
    for number in (number for number in course.questions if not rubric(store, number, True)):
        lines = re.findall(r"(?m)^- ([\d.]+): (.+)$", questions()[number].marks)
        scale = course.written_points / (sum(float(points) for points, _ in lines) or 1)
        for at, (points, text) in enumerate(lines, 1):
            key = Key("rubric", "", f"{number}.{at}")
            value = {"text": text[0].upper() + text[1:], "points": tidy(float(points) * scale)}
            if at == len(lines):  # Rounding must not put full marks out of reach.
                so_far = sum(action.value["points"] for action in actions[len(actions) - at + 1 :])
                value["points"] = tidy(course.written_points - so_far)
            actions.append(Action(checksum(key, value), key, value, None, [], "", "the guide", ""))
    if actions and not store.current(_SCALE):
        most = course.written_points
        actions.append(Action(checksum(_SCALE, most), _SCALE, most, None, [], "", "the guide", ""))
    store.add(actions)
    store.refresh()


def scale_of(store: Store) -> float | None:
    """What a question is worth in this store's marks. None if it has no rubric yet."""
    return next((action.value for action in reversed(store.current(_SCALE))), None)


def rescale(store: Store, course: Course) -> list[str]:
    """If a question is now worth something else, so is each item and mark. Says so, if it is."""
    was, most = scale_of(store), course.written_points
    if not was or not most or was == most:
        return []

    def successor(action: Action, value: object) -> Action:
        name, now = checksum(action.id, most), timestamp()
        old, who = action.value, action.who + RESCALED
        return Action(name, action.key, value, old, [action.id], action.basis, who, now)

    keys = [
        *store.keys("rubric", ""),
        *(k for s in store.students for k in store.keys("answer", s)),
    ]

    def in_proportion(value: Any) -> object:
        has_points = value and value["points"]
        return {**value, "points": tidy(value["points"] * most / was)} if has_points else value

    # Also where the points were only in an earlier value, which undo must not bring back.
    scaled = [
        successor(action, in_proportion(action.value))
        for key in keys
        if any(each.value and each.value["points"] for each in store.history(key))
        for action in store.current(key)
    ]
    store.add([*scaled, *(successor(action, most) for action in store.current(_SCALE))])
    store.refresh()
    return [
        f"Each question was worth {was:g} and is now worth {most:g}, so the marking page's rubrics "
        "and marks were scaled to match."
    ]


def removed_unseen(store: Store, student: str, items: list[str]) -> list[str]:
    """Those of this student's items that were removed by a marker who did not know of them."""
    states = {item: store.current(Key("rubric", "", item)) for item in items}
    return [
        item
        for item, current in states.items()
        if not any(each.value or student in json.loads(each.basis or "[]") for each in current)
    ]


def rubric(store: Store, number: int, with_removed: bool = False) -> list[Item]:
    items = []
    for key in (key for key in store.keys("rubric", "") if key.subject.startswith(f"{number}.")):
        current = store.current(key)
        value = next((action.value for action in current if action.value), None)
        if value or with_removed:
            text, points = (value["text"], value["points"]) if value else ("", 0)
            items.append(Item(key.subject, text, points, is_clash(current)))
    return items
