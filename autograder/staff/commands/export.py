"""`export`: send the final marks to an LMS's file or to nbgrader."""

import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.staff.commands.shared import confirm, held_lines, say
from autograder.staff.folder.opening import current_settings, open_graded, settings_warnings
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.gradebooks import lms
from autograder.staff.pages.publish import changed_marks, publish


def run(options: Namespace) -> int:
    if not options.gradebook and not options.nbgrader:
        raise UsageError("Say where the marks go: --gradebook FILE, or --nbgrader COURSE.")
    folder = open_graded(options.graded)
    now = current_settings(None, folder)
    graded = folder.settings.course  # Its assignment may be the folder's own copy.
    changed: Path | None = None
    if now.course.assignment.fingerprint != graded.assignment.fingerprint:
        changed = now.course.assignment.folder
    elif replace(now.course, assignment=graded.assignment) != graded:
        changed = now.path
    if changed:
        raise UsageError(
            f"{changed} has changed since these were graded. "
            f"First run: cardlab grade --out {folder.path}"
        )
    warnings = read_sheets(folder)
    confirm(folder, options.confirm)
    upload = None
    if options.gradebook:
        how = lms.Options(options.column, options.scale, options.overwrite, options.provisional)
        upload = lms.Upload(folder, options.gradebook, _target(options), how)
        upload.take_facts()
    finals = folder.finals()
    say(changed_marks(folder, finals, with_first_marks=False))
    say([*publish(folder, finals, warnings), *settings_warnings(now)])
    if upload:
        say(upload.write(finals))
    if options.nbgrader:
        from autograder.staff.gradebooks import nbgrader_book  # nbformat is slow to import.

        say(nbgrader_book.export(folder, finals, options.nbgrader, options.provisional))
    if not upload:  # There, answers are marked in formgrader.
        finals = [f._replace(holds=[h for h in f.holds if h.kind != "unmarked"]) for f in finals]
    heading = "Not final" if options.provisional else "Held, so no mark was entered"
    say(held_lines(finals, heading, folder.path))
    return 0


def _target(options: Namespace) -> Path:
    target = Path(options.out or options.graded / "upload")
    if not options.out or target.is_dir() or str(options.out).endswith(("/", os.sep)):
        return target / str(options.gradebook.name)
    return target
