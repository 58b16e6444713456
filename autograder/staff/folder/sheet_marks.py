"""Brings the sheets into the ledger. Each sheet is one more marker, who sees only their own marks.

The ledger remembers what each cell held, so only an edit makes a new mark.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import for_spreadsheet
from autograder.staff.folder.attempts import Record
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.marks_sheet import FILE_NAME, WORKBOOKS, MarksSheet, columns_for
from autograder.staff.folder.sheets import new_sheet, write_sheet
from autograder.staff.ledger.actions import Action, Decisions, Key, checksum, timestamp
from autograder.staff.marks.basis import basis_for
from autograder.staff.marks.by_hand import NUMBER_FIELDS
from autograder.staff.marks.results import AutoResult
from autograder.wording.results import tidy

_OTHER_SHEET = re.compile(r"(?i)^[^.~].*\.(csv|tsv|txt|xls.?|ods|numbers)$")
_OUR_SHEET = re.compile(r"grades(-edited-\w+)?\.csv")
_STRAYS = Key("stray_rows")


def read_sheets(
    folder: GradedFolder, course: Course | None = None, arriving: Mapping[str, str] | None = None
) -> list[str]:
    """Returns what to tell the instructor.

    `grade` calls this first, with its new settings and students: a mark that is new to the ledger
    was typed for the work that was then on show.
    """
    actions, notices = sheet_actions(folder, course or folder.settings.course, arriving or {})
    folder.ledger.add(actions)
    return [*notices, *_overruled(folder)]


def sheet_actions(
    folder: GradedFolder, course: Course, arriving: Mapping[str, str]
) -> tuple[list[Action], list[str]]:
    records = folder.records()
    names = {**arriving, **{student: r.attempts[-1].name for student, r in records.items()}}
    sheets = _sheets(folder, course, names)
    # A sheet that has gone is one with nothing in it, but for marks.csv, which is made again.
    cells = {f"{file}:{column}" for file in (*sheets, *WORKBOOKS) for column in columns_for(course)}
    shown = folder.settings.course if folder.has_class else course
    actions: list[Action] = []
    for student, record in records.items():
        now = {
            Key("cell", student, f"{file}:{column}"): value
            for file, sheet in sheets.items()
            for column, value in sheet.values.get(student, {}).items()
        }
        emptied = {
            key: None
            for key in folder.decisions.keys("cell", student)
            if key not in now and key.subject in cells
        }
        edits = {k: v for k, v in (now | emptied).items() if folder.decisions.value(k) != v}
        if edits and (result := folder.result_of(student, record)):
            older = [file for file in sheets if _was_saved_before(sheets[file].path, record)]
            actions += _student_actions(edits, result, folder.decisions, shown, course, older)
    strays = _strays(sheets, [s for s in records if not records[s].is_dropped], folder.decisions)
    if strays != (folder.decisions.value(_STRAYS) or []):
        actions.append(_successor(_STRAYS, strays, FILE_NAME, folder.decisions))
    return actions, [*_notices(folder.path, sheets), *_lost_comments(actions)]


def _was_saved_before(sheet: Path, record: Record) -> bool:
    received = datetime.fromisoformat(record.attempts[-1].received).timestamp()
    is_resubmission = sum(not each.is_rebuilt for each in record.attempts) > 1
    return is_resubmission and sheet.stat().st_mtime < received


def _lost_comments(actions: list[Action]) -> Iterator[str]:
    for each in actions:
        if each.key.kind == "comment" and each.value is None:
            yield f"{each.who} no longer has this comment for {each.key.student}: “{each.earlier}”"


def _sheets(
    folder: GradedFolder, course: Course, names: Mapping[str, str]
) -> dict[str, MarksSheet]:
    keys = (key for student in names for key in folder.decisions.keys("row", student))
    claims = ((key, folder.decisions.value(key)) for key in keys)
    owners = {key.subject: key.student for key, claim in claims if claim and claim["is_theirs"]}
    return {
        path.name.lower(): MarksSheet(path, course, names, owners)
        for path in sorted(folder.path.iterdir())
        if path.name.lower() in (FILE_NAME, *WORKBOOKS) and path.stat().st_size
    }


def _student_actions(
    edits: dict[Key, Any],
    result: AutoResult,
    decisions: Decisions,
    shown: Course,
    course: Course,
    older_sheets: list[str],
) -> Iterator[Action]:
    """`older_sheets` were last saved before this attempt came."""
    refilled = {mark_key(cell) for cell, value in edits.items() if value is not None}
    adjusted = decisions.keys("adjustment", result["student"])
    for cell, value in edits.items():
        key, file = mark_key(cell), cell.subject.partition(":")[0]
        edit = _successor(cell, value, file, decisions)
        yield edit
        current, basis = decisions.current(key), basis_for(key, result)
        own = _own_actions(cell, decisions)
        seen = [each.id for each in current if each in own or each.value is None]
        earlier = own[-1].value if own else None
        mark = Action(f"{edit.id}:mark", key, None, earlier, seen, basis, file, edit.at)
        if value is not None:
            if basis and file in older_sheets:
                mark = mark._replace(basis="an earlier attempt")
            yield mark._replace(value=mark_value(key, value, shown, course))
        elif earlier is not None:
            is_in_doubt = (
                len(current) > 1
                or own[-1].basis != basis
                or (key.kind == "override" and any(map(decisions.value, adjusted)))
            )
            if key.kind not in NUMBER_FIELDS or key in refilled or is_in_doubt:
                yield mark._replace(undoes=edit.id)
            else:  # It may be an accident, such as an older sheet saved over this one.
                yield mark._replace(replaces=[])


def _successor(key: Key, value: Any, file: str, decisions: Decisions) -> Action:
    """Its id depends only on the content, so reading one edit twice does no harm."""
    seen = [each.id for each in decisions.current(key)]
    name = checksum(key, value, seen)
    return Action(name, key, value, decisions.value(key), seen, "", file, timestamp())


def mark_key(cell: Key) -> Key:
    column = cell.subject.partition(":")[2]
    if re.fullmatch(r"q\d+", column):
        return Key("answer", cell.student, column[1:])
    return Key(column, cell.student)


def mark_value(key: Key, typed: Any, shown: Course, course: Course) -> Any:
    """It is out of the points that were on show, unless it is too large for those."""
    if key.kind == "answer":
        before, now = (each.question_points.get(int(key.subject), 0) for each in (shown, course))
        most = before if typed <= before else now
        return {"items": [], "points": typed, "out_of": most, "is_from_sheet": True}
    if key.kind == "override":
        before, now = (tidy(sum(each.marked.values())) for each in (shown, course))
        return {"score": typed, "out_of": before if typed <= before else now}
    if key.kind == "days_late":
        return {"days": typed, "counted_from": None}
    return typed


def _own_actions(cell: Key, decisions: Decisions) -> list[Action]:
    """The current marks that came from this cell, or that a marker kept from it unchanged."""
    key, held = mark_key(cell), decisions.value(cell)
    own = {f"{each.id}:mark" for each in decisions.history(cell)}
    later = set(own)  # All that came after them, so that a mark which undo brings back counts.
    for action in decisions.history(key):
        if not later.isdisjoint(action.replaces):
            later.add(action.id)
            value = action.value
            if held == (value[NUMBER_FIELDS[key.kind]] if isinstance(value, dict) else value):
                own.add(action.id)
    return [each for each in decisions.current(key) if each.id in own]


def _strays(
    sheets: Mapping[str, MarksSheet], students: list[str], decisions: Decisions
) -> list[dict[str, Any]]:
    known = {(row["file"], row["student"]): row for row in decisions.value(_STRAYS) or ()}
    rows = {}
    for file, sheet in sheets.items():
        # If as many students have lost their row as there are strays, the strays may be theirs.
        # That shows only at first, since those students are then given new rows.
        without_rows = [student for student in students if student not in sheet.listed]
        if len(without_rows) > len(sheet.strays):
            without_rows = []
        for stray in sheet.strays:
            first = known.get((file, stray.student), {"without_rows": without_rows})
            row = {"file": file, "student": stray.student, "name": stray.name}
            rows[file, stray.student] = row | {"without_rows": first["without_rows"]}
    return list(rows.values())


def _notices(out: Path, sheets: Mapping[str, MarksSheet]) -> Iterator[str]:
    for sheet in sheets.values():
        yield from sheet.warnings
        for stray in sheet.strays:
            advice = " Its letters were lost: save as CSV UTF-8." if "?" in stray.student else ""
            yield f"{stray.where} has marks, but matches no hand-in.{advice}"
    for name in sorted(path.name for path in out.iterdir()):
        is_ours = name.lower() in (FILE_NAME, *WORKBOOKS) or _OUR_SHEET.fullmatch(name)
        if _OTHER_SHEET.search(name) and not is_ours:
            yield f"{name} is not read. Marks go in {FILE_NAME} or marks.xlsx."


def _overruled(folder: GradedFolder) -> list[str]:
    decisions = folder.decisions
    cells = [key for student in decisions.students for key in decisions.keys("cell", student)]
    old = [
        f"{key.student}'s {key.subject.partition(':')[2]}"
        for key in cells
        if decisions.value(key) is not None and not _own_actions(key, decisions)
    ]
    if not old:
        return []
    return [
        f"A marker has since replaced these marks, which a sheet still shows: {', '.join(old)}."
    ]


def add_rows(folder: GradedFolder) -> list[str]:
    """Give a row in marks.csv to each student who has none, leaving the other rows as they are."""
    course, records = folder.settings.course, folder.records()
    names = {student: record.attempts[-1].name for student, record in records.items()}
    present = {student: name for student, name in names.items() if not records[student].is_dropped}
    found = (path for path in folder.path.iterdir() if path.name.lower() == FILE_NAME)
    path = next(found, folder.path / FILE_NAME)
    if path.exists() and path.stat().st_size:
        data = MarksSheet(path, course, names).with_rows_for(present)
    else:  # It is made with whatever it held when it was last read.
        rows = [["student", "name", *columns_for(course)]]
        for student, name in names.items():
            cells = (Key("cell", student, f"{FILE_NAME}:{column}") for column in rows[0][2:])
            texts = ["" if (v := folder.decisions.value(c)) is None else str(v) for c in cells]
            if student in present or any(texts):
                rows.append([for_spreadsheet(text) for text in (student, name, *texts)])
        data = new_sheet(rows).to_bytes()
    try:
        if data is not None:
            write_sheet(path, data)
    except UsageError:
        return [f"{path} is open in another program. New students get their rows next time."]
    return []
