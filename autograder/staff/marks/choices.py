"""The ways in which a person can settle each hold."""

from typing import Any, NamedTuple

from autograder.common.escaping import counted
from autograder.staff.ledger.actions import Action, Change, Decisions, Key
from autograder.staff.marks.basis import basis_for
from autograder.staff.marks.final import ClassRules, Final
from autograder.staff.marks.holds import WITH_EARLIER_WORK, Hold
from autograder.staff.marks.rubric import mark_for, removed_unseen
from autograder.staff.marks.timing import due_for

_MOST_DAYS_OFFERED = 7


class Choice(NamedTuple):
    name: str  # The same for every student, so that a whole kind can be settled at once.
    digit: int  # The key that picks it.
    changes: list[Change]
    detail: str = ""  # What it means for this student.
    is_for_one: bool = False  # It cannot be right for several students at once.


def choices_for(hold: Hold, final: Final, decisions: Decisions, rules: ClassRules) -> list[Choice]:
    key, result = hold.key, final.result
    basis = basis_for(key, result)

    def choice(name: str, digit: int, value: Any, detail: str = "") -> Choice:
        return Choice(name, digit, [Change(key, value, basis)], detail)

    def days(count: int) -> Choice:
        name = f"{counted(count, 'day')} late" if count else "On time"
        deadline = rules.course.deadline
        due = due_for(key.student, decisions, deadline, rules.extensions)
        value = {"days": count, "counted_from": due and due.isoformat()}
        return choice(name, count, value)._replace(is_for_one=count > 0 and due != deadline.due)

    value: Any = next((side.value for side in decisions.sides(key) if side.value), None)
    match hold.kind:
        case "flag":
            return [choice("The marks stand", 1, True)]
        case "nothing-started":
            return [choice("It really is empty", 1, True)]
        case "draft":
            return [choice("Mark the draft", 1, True)]
        case "missing-parts":
            return [
                choice("Add them from the earlier attempt", 1, WITH_EARLIER_WORK),
                choice("Mark this attempt alone", 2, "this attempt alone"),
            ]
        case "newer-work":
            return [choice("Mark the work that is here", 1, True)]
        case "clash":
            return _sides(key, decisions, rules)
        case "two-times":
            first, last = (side.value for side in _ends(decisions.sides(key)))
            return [
                choice("Use the earlier time", 1, first, hold.details[0]),
                choice("Use the later time", 2, last, hold.details[1]),
            ]
        case "emptied-cell":
            kept = next(side for side in decisions.sides(key) if side.value)
            keep = Choice(
                "Keep the mark", 1, [Change(key, kept.value, kept.basis)], hold.details[1]
            )
            return [keep, choice("Clear the mark", 2, None)]
        case "changed-work" | "changed-points" | "removed-item":
            value = _for_the_work_now(key, value, final, decisions, rules)
            shown = described(key, value, rules)
            return [choice("Keep the mark", 1, value, shown), choice("Clear the mark", 2, None)]
        case "override-and-adjustment":
            cleared = [Change(each, None) for each in decisions.keys("adjustment", key.student)]
            return [
                Choice("Use the override", 1, cleared, hold.details[0]),
                choice("Use the parts' marks", 2, None, hold.details[1]),
            ]
        case "stray-row" | "stray-extension":
            return [
                choice("It is theirs", 1, {"is_theirs": True})._replace(is_for_one=True),
                choice("It is not theirs", 2, {"is_theirs": False}),
            ]
        case "no-time" | "no-worksheet" | "unread-extension":
            return [days(count) for count in range(_MOST_DAYS_OFFERED + 1)]
        case "part-of-a-day":
            fewest, most = (days(int(count)) for count in hold.details[1:])
            return [fewest._replace(digit=1), most._replace(digit=2)]
    return []


def _sides(key: Key, decisions: Decisions, rules: ClassRules) -> list[Choice]:
    """Each side stays for the work that its marker saw."""
    sides = sorted(decisions.sides(key), key=lambda side: (side.who, side.id))
    return [
        Choice(
            f"Keep {side.who}'s",
            digit,
            [Change(key, side.value, side.basis)],
            described(key, side.value, rules),
            is_for_one=sum(each.who == side.who for each in sides) > 1,
        )
        for digit, side in enumerate(sides, 1)
    ]


def _ends(sides: list[Action]) -> tuple[Action, Action]:
    ordered = sorted(sides, key=lambda side: side.value)
    return ordered[0], ordered[-1]


def _for_the_work_now(
    key: Key, value: dict[str, Any], final: Final, decisions: Decisions, rules: ClassRules
) -> dict[str, Any]:
    if key.kind == "override":
        return value | {"out_of": final.result["max_score"]}
    if key.kind != "answer":
        return value
    if value.get("is_from_sheet"):
        return value | {"out_of": rules.course.question_points[int(key.subject)]}
    gone = removed_unseen(decisions, key.student, value["items"])
    return value | {"items": [item for item in value["items"] if item not in gone]}


def confirming(final: Final, decisions: Decisions, rules: ClassRules) -> list[Change]:
    """For --confirm: the student's marks by hand stand as they are now, emptied cells too."""
    digits = {"changed-work": 1, "changed-points": 1, "emptied-cell": 2}
    changes = {
        change.key: change
        for hold in final.holds
        for choice in choices_for(hold, final, decisions, rules)
        for change in choice.changes
        if choice.digit == digits.get(hold.kind)
    }
    return list(changes.values())


def described(key: Key, value: Any, rules: ClassRules) -> str:
    """A decision's value, in a few words."""
    if value is None:
        return "nothing"
    match key.kind:
        case "answer":
            items = rules.rubrics.get(int(key.subject), [])
            numbers = [str(n) for n, item in enumerate(items, 1) if item.id in value["items"]]
            mark = counted(
                mark_for(value, items, rules.course.question_points[int(key.subject)]), "mark"
            )
            return f"{mark}, by item {', '.join(numbers)}" if numbers else mark
        case "rubric":
            return f"“{value['text']}”, for {counted(value['points'], 'mark')}"
        case "adjustment":
            return f"{counted(value['score'], 'mark')}, “{value['reason']}”"
        case "override":
            return counted(value["score"], "mark")
        case "days_late":
            return f"{counted(value['days'], 'day')} late"
        case "line":
            return f"“{value['text']}”"
        case "extension" | "row":
            return "theirs" if value["is_theirs"] else "not theirs"
    return f"“{value}”" if isinstance(value, str) else "settled"
