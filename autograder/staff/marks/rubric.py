"""Each question's rubric. It starts as the marking guide's list of marks."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.assignment.course import Course
from autograder.staff.authoring.questions import guide
from autograder.staff.ledger.actions import Action, Decisions, Key, checksum
from autograder.wording.results import tidy


class Item(NamedTuple):
    id: str  # The question's number, a dot, and a name of its own.
    text: str
    points: float  # Not rounded, so that full marks stay within reach at any scale.
    is_clash: bool


def starting_items(decisions: Decisions, course: Course) -> Iterator[Action]:
    """The rubric items from the marking guide.

    Their ids depend only on their content, so two copies of a folder agree when they are merged.
    """
    started = {key.subject.partition(".")[0] for key in decisions.keys("rubric")}
    for number in (number for number in course.questions if str(number) not in started):
        lines = re.findall(r"(?m)^- ([\d.]+): (.+)$", guide(course.assignment)[number].marks)
        worth = left = course.question_points[number]
        scale = worth / (sum(float(points) for points, _ in lines) or 1)
        for place, (points, text) in enumerate(lines, 1):
            key = Key("rubric", "", f"{number}.{place}")
            share = tidy(left if place == len(lines) else float(points) * scale)
            item, left = {"text": text[0].upper() + text[1:], "points": share}, left - share
            value = item | {"out_of": worth}
            yield Action(checksum(key, item), key, value, who="the guide")


def scaled(value: dict[str, Any], worth: float) -> float:
    """An item's or an answer's points, for what a question is worth now."""
    return float(value["points"] * worth / value["out_of"])


def rubric(decisions: Decisions, course: Course, number: int) -> list[Item]:
    items = []
    for key in (key for key in decisions.keys("rubric") if key.subject.startswith(f"{number}.")):
        values = [side.value for side in decisions.sides(key)]
        if value := next(filter(None, values), None):
            versions = {
                each and (each["text"], tidy(scaled(each, course.question_points[number])))
                for each in values
            }
            items.append(
                Item(
                    key.subject,
                    value["text"],
                    scaled(value, course.question_points[number]),
                    len(versions) > 1,
                )
            )
    return items


def mark_for(value: dict[str, Any], items: list[Item], worth: float) -> float:
    """The mark that was typed, or else the sum of the items, kept within the question's points."""
    if value["points"] is None:
        points = sum(item.points for item in items if item.id in value["items"])
    elif value.get("is_from_sheet"):  # The sheet goes on showing that number.
        points = value["points"]
    else:
        points = scaled(value, worth)
    return tidy(min(max(points, 0), worth))


def removed_unseen(decisions: Decisions, student: str, items: list[str]) -> list[str]:
    """Those of this student's items that were removed by a marker who did not know of them.

    The basis of a removal lists the students who had the item.
    """
    states = {item: decisions.current(Key("rubric", "", item)) for item in items}
    return [
        item
        for item, current in states.items()
        if not any(each.value or student in json.loads(each.basis or "[]") for each in current)
    ]
