"""marking.sqlite in format 1, which held only the marking page's actions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.upgrade.results import OldClass, flag_in, old_basis
from autograder.staff.ledger import store
from autograder.staff.ledger.actions import Action, Change, Decisions, Key
from autograder.staff.marks.basis import basis_for, flag_key
from autograder.staff.marks.results import AutoResult
from autograder.staff.marks.rubric import mark_for, rubric

_FROM_THE_PAGE = ("rubric", "answer_comments", "adjustments", "line_comments", "settled_flags")
_WINDOW = "before 2.0"


def read(path: Path, old: OldClass) -> Decisions:
    rows = []
    if store.format_of(path):
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute("SELECT * FROM actions ORDER BY rowid").fetchall()
    actions = Decisions(store.action_in(row)._replace(undoes="", window=_WINDOW) for row in rows)
    for student, result in old.results.items():
        if student not in actions.students and any(map(result.get, _FROM_THE_PAGE)):
            raise UsageError(
                f"{path} is missing or too old: it lacks the marks that {student} was given on "
                "the marking page. Put it back from your own backup."
            )
    return actions


def rubrics(rows: Decisions, old: OldClass) -> Iterator[Action]:
    for key in rows.keys("rubric"):
        for action in rows.history(key):
            value = action.value and action.value | {"out_of": _scale(rows, old)}
            yield action._replace(value=value)


def upgrade(folder: GradedFolder, old: OldClass, rows: Decisions) -> None:
    results = {
        student: result
        for student, record in folder.records().items()
        if (result := folder.result_of(student, record))
    }
    actions: list[Action] = []
    for action in rows.actions.values():
        student = action.key.student
        if action.key.kind == "flag":
            key = flag_key(student, flag_in(action.key.subject))
            new = action._replace(key=key, value=True if action.value else None)
        elif action.key.kind == "answer":
            new, comment = _mark_and_comment(action, _scale(rows, old))
            actions.append(comment)
        else:
            actions += [action] if action.key.kind in ("adjustment", "line") else []
            continue
        if student in results and action.basis == old_basis(action.key, old.results[student]):
            new = new._replace(basis=basis_for(new.key, results[student]))
        actions.append(new)
    folder.ledger.add(actions)
    for student, result in results.items():
        for choice in (rows.current(key)[-1] for key in rows.keys("sheet", student)):
            if choice.value:
                folder.ledger.add(_chosen(folder, choice, result))


def _scale(rows: Decisions, old: OldClass) -> float:
    """What a question was worth. Marks were rescaled whenever that changed."""
    usual = max(old.settings.course.question_points.values(), default=0)
    return float(rows.value(Key("scale", "", "written")) or usual)


def _mark_and_comment(action: Action, scale: float) -> tuple[Action, Action]:
    """They were one value."""
    value = action.value or {"items": [], "points": None, "comment": ""}
    mark = {"items": value["items"], "points": value["points"], "out_of": scale}
    comment = action._replace(
        id=f"{action.id}:comment",
        key=action.key._replace(kind="answer_comment"),
        value=value["comment"] or None,
        replaces=[f"{each}:comment" for each in action.replaces],
        basis="",
    )
    if value["items"] or value["points"] is not None:
        return action._replace(value=mark), comment
    return action._replace(value=None, undoes=action.id), comment


def _chosen(folder: GradedFolder, choice: Action, result: AutoResult) -> list[Action]:
    """A marker chose between the sheet's mark and the page's. It holds while both are the same."""
    decisions, course, student = folder.decisions, folder.settings.course, result["student"]
    is_override, uses_page = choice.key.subject == "override", choice.value["use"] == "page"
    key = (
        Key("override", student) if is_override else Key("answer", student, choice.key.subject[1:])
    )
    sides = [side for side in decisions.sides(key) if side.value]
    of_sheet = [side for side in sides if not side.window]
    if is_override:
        keys = decisions.keys("adjustment", student)
        set_by_hand = {k.subject: decisions.value(k)["score"] for k in keys if decisions.value(k)}
        page = round(sum(set_by_hand.get(p["name"], p["score"]) for p in result["parts"]), 2)
        given = [side.value["score"] for side in of_sheet] + [page]
        changes = [Change(each, None) for each in ([key] if uses_page else keys)]
    else:
        of_page = [side for side in sides if side.window]
        items = rubric(decisions, course, int(key.subject))
        worth = course.question_points[int(key.subject)]
        given = [mark_for(side.value, items, worth) for side in (*of_sheet[:1], *of_page)]
        changes = [Change(key, s.value, s.basis) for s in (of_page if uses_page else of_sheet)[:1]]
    if given != [choice.value["sheet"], choice.value["page"]]:
        return []
    return [
        choice._replace(
            id=f"{choice.id}:{change.key.subject}",
            key=change.key,
            value=change.value,
            basis=change.basis,
            replaces=[each.id for each in decisions.current(change.key)],
        )
        for change in changes
    ]
