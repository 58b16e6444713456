"""`export`: bring marks.csv into the totals, then send them to an LMS's file or to nbgrader."""

import os
from argparse import Namespace
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.staff.gradebooks import lms
from autograder.staff.marks.changes import replaced_marks
from autograder.staff.reports.publish import (
    current_settings,
    load_graded,
    publish,
    settings_warnings,
)


def run(options: Namespace) -> int:
    if not options.gradebook and not options.nbgrader:
        raise UsageError("Say where the marks go: --gradebook FILE, or --nbgrader COURSE.")
    folder = options.graded
    graded = load_graded(folder)
    now = current_settings(None, graded.settings)
    if now.course != graded.settings.course:
        raise UsageError(f"{now.path} has changed since these were graded. Run `grade` again.")
    earlier = graded.results
    graded, lines = publish(folder, graded, earlier, options.confirm)
    lines += [*replaced_marks(earlier, graded.results), *settings_warnings(now)]
    if options.gradebook:
        target = Path(options.out or folder / "upload")
        if not options.out or target.is_dir() or str(options.out).endswith(("/", os.sep)):
            target /= options.gradebook.name
        how = lms.Filling(options.scale, options.overwrite)
        lines = lms.export(folder, graded, options.gradebook, target, options.column, how, lines)
    if options.nbgrader:
        from autograder.staff.gradebooks import nbgrader_book  # nbformat is slow to import.

        lines += nbgrader_book.export(folder, graded, options.nbgrader)
    print("\n".join(map(one_line, lines)))
    return 0
