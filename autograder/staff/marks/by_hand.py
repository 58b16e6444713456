"""One student's marks from the marking page, set against their row in marks.csv.

Whatever is in doubt is named in `unsettled`, and no total is given out until a person has chosen.
"""

from dataclasses import dataclass, field
from typing import Any

from autograder.assignment.course import Course
from autograder.feedback.results import Adjustment, LineComment, Result, RubricItem, tidy
from autograder.staff.marks.history import basis_of, checksum
from autograder.staff.marks.manual_marks import FILE_NAME, Entered
from autograder.staff.marks.rubric import removed_unseen, rubric
from autograder.staff.marks.store import Key, Store, is_clash


@dataclass
class ByHand:
    written: dict[int, float] = field(default_factory=dict)
    override: float | None = None
    rubric: dict[str, list[RubricItem]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    adjustments: list[Adjustment] = field(default_factory=list)
    lines: list[LineComment] = field(default_factory=list)
    settled_flags: list[str] = field(default_factory=list)
    unsettled: dict[Key, str] = field(default_factory=dict)
    disagreements: dict[str, tuple[float, float]] = field(default_factory=dict)  # Sheet, page.
    lost_an_item: set[Key] = field(default_factory=set)
    overruled: set[str] = field(default_factory=set)  # Columns of marks.csv that are not used.


def basis_for(key: Key, result: Result) -> str:
    """What a mark of this kind is given for."""
    if key.kind == "answer":
        return basis_of(result, f"q{key.subject}")
    if key.kind == "adjustment":
        scores = [(p["score"], p["max_score"]) for p in result["parts"] if p["name"] == key.subject]
        return checksum(result["checksums"].get(key.subject), scores)
    if key.kind == "line":
        return result["checksums"].get(key.subject.rpartition(":")[0], "")
    return checksum(result["code_checksum"], result["answers"]) if key.kind == "flag" else ""


def label_of(key: Key) -> str:
    labels = {"answer": "question {}", "adjustment": "the mark for {}", "line": "a comment on {}"}
    return labels.get(key.kind, "a choice about {}").format(key.subject)


def by_hand(result: Result, entered: Entered, store: Store, course: Course) -> ByHand:
    marks, student = ByHand(dict(entered.written), entered.override), result["student"]

    def value_of(key: Key) -> Any:
        if not (current := store.current(key)):
            return None
        if is_clash(current):
            who = " and ".join(dict.fromkeys(action.who for action in current))
            marks.unsettled[key] = f"{who} marked {label_of(key)} differently"
            return None
        if current[0].value and basis_for(key, result) not in (each.basis for each in current):
            what = "the work, or its automatic mark," if key.kind == "adjustment" else "the work"
            marks.unsettled[key] = f"{what} has changed since {label_of(key)} was entered"
        return current[0].value

    def is_page_used(column: str, sheet: float | None, page: float) -> bool:
        if sheet is None or sheet == page:
            return True
        key = Key("sheet", student, column)
        choice = value_of(key) or {}
        if [choice.get("sheet"), choice.get("page")] != [sheet, page]:
            said = f"{FILE_NAME} gives {sheet:g} for {column}, but the marking page gives {page:g}"
            marks.unsettled[key], marks.disagreements[column] = said, (sheet, page)
            return False
        marks.overruled |= {column} if choice["use"] == "page" else set()
        return bool(choice["use"] == "page")

    for number in course.questions:
        key = Key("answer", student, str(number))
        if not (value := value_of(key)):
            continue
        items = rubric(store, number)
        given = [item for item in items if item.id in value["items"]]
        if any(item.is_clash for item in given):
            marks.unsettled[key] = f"two markers changed an item of question {number}'s rubric"
        if removed_unseen(store, student, value["items"]):
            marks.unsettled[key] = f"an item given for question {number} was removed meanwhile"
            marks.lost_an_item.add(key)
        marks.comments |= {str(number): value["comment"]} if value["comment"] else {}
        if given or value["points"] is not None:
            points = (
                sum(item.points for item in given) if value["points"] is None else value["points"]
            )
            mark = tidy(min(max(points, 0), course.written_points))
            if is_page_used(f"q{number}", entered.written.get(number), mark):
                marks.written[number] = mark
                marks.rubric[str(number)] = [
                    {"text": item.text, "points": item.points, "is_given": item in given}
                    for item in (items if value["points"] in (None, 0) else ())
                ]
    for part in result["parts"]:
        if value := value_of(Key("adjustment", student, part["name"])):
            by = tidy(min(value["score"], part["max_score"]) - part["score"])
            marks.adjustments.append({"part": part["name"], "by": by, "reason": value["reason"]})
    if marks.adjustments:
        adjusted = tidy(result["score"] + sum(each["by"] for each in marks.adjustments))
        if is_page_used("override", entered.override, adjusted):
            marks.override = None
        else:
            marks.adjustments = []
    marks.lines = sorted(
        filter(None, map(value_of, store.keys("line", student))),
        key=lambda c: (c["file"], c["line"]),
    )
    for key in store.keys("flag", student):  # With other work, the flag is simply open again.
        if any(each.value and each.basis == basis_for(key, result) for each in store.current(key)):
            marks.settled_flags.append(key.subject)
    return marks


def confirm(result: Result, store: Store) -> None:
    """Keep this student's marks from the page for the work as it is now."""
    for kind in ("answer", "adjustment", "line"):
        for key in store.keys(kind, result["student"]):
            current, basis = store.current(key), basis_for(key, result)
            if not is_clash(current) and current[0].value and current[0].basis != basis:
                seen = [each.id for each in current]
                store.record(key, current[0].value, seen, basis, "--confirm")
    store.refresh()
