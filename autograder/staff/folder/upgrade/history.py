""".marks-history.json said which marks in the sheets were in doubt."""

import json
from typing import Any

from autograder.common.errors import UsageError
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.marks_sheet import FILE_NAME
from autograder.staff.folder.sheet_marks import mark_key, mark_value, sheet_actions
from autograder.staff.folder.upgrade.results import OldClass, old_basis
from autograder.staff.ledger.actions import Action, Key, checksum
from autograder.staff.marks.basis import basis_for
from autograder.staff.marks.by_hand import NUMBER_FIELDS

_FILE_NAME, _FORMAT = ".marks-history.json", 2


def upgrade(folder: GradedFolder, old: OldClass) -> None:
    """Reads the sheets into the ledger, with those doubts."""
    history, course = _read(folder), old.settings.course
    actions = []
    for action in sheet_actions(folder, course, {})[0]:
        key = action.key
        if key.kind in NUMBER_FIELDS:
            column = f"q{key.subject}" if key.kind == "answer" else key.kind
            typed = action.value[NUMBER_FIELDS[key.kind]]
            result = old.results[key.student]
            if known := history.get("students", {}).get(key.student, {}).get(column):
                is_outdated = known[0] == typed and known[1] != old_basis(key, result)
            else:  # A copy of the folder may have lost the history.
                is_outdated = column in result.get("outdated", ())
            if is_outdated:
                action = action._replace(basis="other work")
            if history.get("unscaled", {}).get(key.student, {}).get(column) == typed:
                action = action._replace(value=action.value | {"out_of": None})
        actions.append(action)
    folder.ledger.add(actions)
    folder.ledger.add(_emptied(folder, history))
    if written := history.get("grades_checksum"):
        folder.ledger.note({Key("grades"): written})


def _emptied(folder: GradedFolder, history: dict[str, Any]) -> list[Action]:
    """Marks that have gone from the sheet, whether or not a command has reported it yet."""
    course, actions = folder.settings.course, []
    for result in folder.results():
        student = result["student"]
        known = history.get("students", {}).get(student, {})
        values = {column: value for column, (value, _) in known.items()}
        for column, typed in (history.get("cleared", {}).get(student, {}) | values).items():
            key = mark_key(Key("cell", student, f"{FILE_NAME}:{column}"))
            if key.kind in NUMBER_FIELDS and not folder.decisions.history(key):
                basis, value = basis_for(key, result), mark_value(key, typed, course, course)
                for side in (value, None):
                    actions.append(
                        Action(checksum(key, side), key, side, basis=basis, who=FILE_NAME)
                    )
    return actions


def _read(folder: GradedFolder) -> dict[str, Any]:
    path = folder.path / _FILE_NAME
    if not path.exists():
        return {}
    try:
        history = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        history = {}
    if history.get("format") != _FORMAT:
        raise UsageError(f"{path} cannot be read. Remove it: no mark is kept only there.")
    return history
