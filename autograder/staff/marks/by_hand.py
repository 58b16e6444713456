"""One student's marks from every marker: the page's, and each sheet's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.assignment.course import Course
from autograder.staff.ledger.actions import Action, Decisions, Key
from autograder.staff.marks.basis import attempts_key, basis_for
from autograder.staff.marks.holds import Hold
from autograder.staff.marks.results import Adjustment, AutoResult, LineComment, RubricItem
from autograder.staff.marks.rubric import Item, mark_for, removed_unseen
from autograder.wording.results import tidy

# The field of each kind of value that holds its number.
NUMBER_FIELDS = {
    "answer": "points",
    "adjustment": "score",
    "override": "score",
    "days_late": "days",
}


@dataclass
class ByHand:
    """Where markers disagree there is no value. A mark for other work counts, but is held."""

    written: dict[int, float] = field(default_factory=dict)
    rubric: dict[str, list[RubricItem]] = field(default_factory=dict)
    adjustments: list[Adjustment] = field(default_factory=list)
    override: float | None = None
    days_late: dict[str, Any] | None = None
    attempts_used: str | None = None
    gradebook_id: str = ""
    holds: list[Hold] = field(default_factory=list)


def by_hand(
    result: AutoResult, decisions: Decisions, course: Course, rubrics: Mapping[int, list[Item]]
) -> ByHand:
    reader = _Reader(result, decisions, course)
    for number in course.questions:
        reader.read_answer(number, rubrics[number])
    reader.read_score()
    reader.marks.days_late = reader.agreed(
        Key("days_late", result["student"]), lambda one, other: one["days"] == other["days"]
    )
    reader.marks.attempts_used = reader.agreed(attempts_key(result))
    reader.marks.gradebook_id = reader.agreed(Key("gradebook_id", result["student"])) or ""
    return reader.marks


class _Reader:
    def __init__(self, result: AutoResult, decisions: Decisions, course: Course) -> None:
        self.result, self.decisions, self.course = result, decisions, course
        self.student, self.marks = result["student"], ByHand()

    def hold(self, kind: str, key: Key, *details: str) -> None:
        self.marks.holds.append(Hold(kind, key, details))

    def agreed(self, key: Key, agree: Callable[[Any, Any], bool] = lambda a, b: a == b) -> Any:
        """The value that all sides give, if there is one. Whatever is in doubt is held."""
        sides = self.decisions.sides(key)
        given = [side for side in sides if side.value is not None]
        if not given:
            return None
        if not all(agree(one.value, other.value) for one in given for other in given):
            self.hold("clash", key, _names(sides))
            return None
        if blanks := [side for side in sides if side.value is None]:
            if blanks[0].window:
                self.hold("clash", key, _names(sides))
            else:
                number = given[0].value[NUMBER_FIELDS[key.kind]]
                self.hold("emptied-cell", key, blanks[0].who, f"{number:g}")
            return None
        on_this_work = [side for side in given if side.basis == basis_for(key, self.result)]
        if not on_this_work:
            what = "the work, or its automatic mark," if key.kind == "adjustment" else "the work"
            self.hold("changed-work", key, what)
        # A marker's own value says more than a sheet's: it has the rubric's items.
        return min(on_this_work or given, key=lambda side: not side.window).value

    def read_answer(self, number: int, items: list[Item]) -> None:
        def agree(one: Any, other: Any) -> bool:
            if one["points"] is None and other["points"] is None:
                return bool(one["items"] == other["items"])
            worth = self.course.question_points[number]
            return mark_for(one, items, worth) == mark_for(other, items, worth)

        key = Key("answer", self.student, str(number))
        if (value := self.agreed(key, agree)) is None:
            return
        given = [item for item in items if item.id in value["items"]]
        for item in (item for item in given if item.is_clash):
            item_key = Key("rubric", "", item.id)
            self.hold("clash", item_key, _names(self.decisions.sides(item_key)))
        if removed_unseen(self.decisions, self.student, value["items"]):
            self.hold("removed-item", key)
        if value.get("is_from_sheet"):
            self._check_points(key, value, self.course.question_points[number])
        if given or value["points"] is not None:
            self.marks.written[number] = mark_for(value, items, self.course.question_points[number])
        if given or (value["points"] == 0 and not value.get("is_from_sheet")):
            self.marks.rubric[str(number)] = [
                {"text": item.text, "points": tidy(item.points), "is_given": item in given}
                for item in items
            ]

    def read_score(self) -> None:
        """Marks for single parts, and the override, which replaces the whole score."""

        def agree(one: Any, other: Any) -> bool:
            return bool(one["score"] == other["score"])

        marks = self.marks
        for part in self.result["parts"]:
            if value := self.agreed(Key("adjustment", self.student, part["name"]), agree):
                by = tidy(min(value["score"], part["max_score"]) - part["score"])
                marks.adjustments.append(
                    {"part": part["name"], "by": by, "reason": value["reason"]}
                )
        key = Key("override", self.student)
        if (value := self.agreed(key, agree)) is None:
            return
        self._check_points(key, value, self.result["max_score"])
        adjusted = tidy(self.result["score"] + sum(each["by"] for each in marks.adjustments))
        if marks.adjustments and adjusted == value["score"]:
            return  # The adjustments say the same, and give their reasons.
        if marks.adjustments:
            self.hold("override-and-adjustment", key, f"{value['score']:g}", f"{adjusted:g}")
        marks.override, marks.adjustments = value["score"], []

    def _check_points(self, key: Key, value: dict[str, Any], most: float) -> None:
        number = value[NUMBER_FIELDS[key.kind]]
        if number and value["out_of"] != most:
            self.hold("changed-points", key, f"{number:g}")


def _names(sides: list[Action]) -> str:
    names = list(dict.fromkeys(side.who for side in sides))
    return " and ".join(names) if len(names) > 1 else f"two markers called {names[0]}"


def comment_on(key: Key, decisions: Decisions) -> str:
    """Two markers' comments cost no marks, so both are kept."""
    return "\n\n".join(dict.fromkeys(side.value for side in decisions.sides(key) if side.value))


def line_comments(result: AutoResult, decisions: Decisions) -> list[LineComment]:
    comments: list[LineComment] = [
        {**side.value, "is_outdated": side.basis != basis_for(key, result)}  # type: ignore[typeddict-item]
        for key in decisions.keys("line", result["student"])
        for side in decisions.sides(key)
        if side.value
    ]
    return sorted(comments, key=lambda each: (each["file"], each["line"]))


def is_settled(key: Key, result: AutoResult, decisions: Decisions) -> bool:
    """With other work, a flag or a hold is simply open again."""
    basis = basis_for(key, result)
    return any(side.value and side.basis == basis for side in decisions.sides(key))
