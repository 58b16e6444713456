"""Brings in the decisions from another marker's copy of the folder. That copy is not changed."""

import shutil
import tempfile
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.staff.folder.graded import RESULTS, GradedFolder
from autograder.staff.folder.opening import open_graded
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.ledger import store
from autograder.staff.ledger.actions import Action, Decisions, Key
from autograder.staff.marks.owners import Roster, possible_owners

# What markers decide. The rest of a ledger is about its own folder.
_DECISIONS = (
    "rubric", "answer", "answer_comment", "adjustment", "line", "flag", "accepted", "use_earlier",
    "override", "days_late", "gradebook_id", "comment", "extension", "row",
)  # fmt: skip
_NOT_NEEDED = shutil.ignore_patterns("*.html", "*.zip")


def merge(folder: GradedFolder, copy: Path) -> list[Action]:
    """`copy` is the folder, or its ledger alone. Returns the actions that were new."""
    with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
        theirs = _opened(copy, Path(scratch, "copy"))
        course, ours = theirs.settings.course, folder.settings.course
        if (course.title, [*course.marked]) != (ours.title, [*ours.marked]):
            raise UsageError(f"{copy} holds the marks for another course or stage.")
    new = [
        action._replace(batch="")  # It cannot be undone from here.
        for action in theirs.decisions.actions.values()
        if action.key.kind in _DECISIONS and action.id not in folder.decisions.actions
    ]
    _check_rows(folder, theirs, new, copy)
    folder.ledger.add(new)
    return new


def _check_rows(folder: GradedFolder, theirs: GradedFolder, new: list[Action], copy: Path) -> None:
    """The marks in a row that matches nobody are not in their ledger, so they would stay behind."""
    together = Decisions([*folder.decisions.actions.values(), *new])
    roster = Roster(folder.results(), together, folder.settings.course)
    ours = {row["student"] for row in folder.decisions.value(Key("stray_rows")) or ()}
    for row in theirs.decisions.value(Key("stray_rows")) or ():
        if row["student"] not in ours and (owners := possible_owners(roster, row)):
            raise UsageError(
                f"In {copy}, {row['file']} has marks for “{row['student'] or row['name']}”, who "
                f"may be {' or '.join(owners)}. Correct or remove that row, and merge again."
            )


def _opened(copy: Path, scratch: Path) -> GradedFolder:
    if copy.is_file() and store.format_of(copy) == store.FORMAT:
        scratch.mkdir()
        shutil.copyfile(copy, scratch / store.FILE_NAME)
        return open_graded(scratch)
    home = copy.parent if copy.name == store.FILE_NAME else copy
    if not any((home / name).is_file() for name in (store.FILE_NAME, store.COPY_NAME, RESULTS)):
        raise UsageError(f"{copy} has no {store.FILE_NAME}. Name a copy of the graded folder.")
    shutil.copytree(home, scratch, ignore=_NOT_NEEDED, copy_function=shutil.copyfile)
    try:
        theirs = open_graded(scratch)
        read_sheets(theirs)
    except UsageError as error:
        raise UsageError(str(error).replace(str(scratch), str(home))) from None
    return theirs
