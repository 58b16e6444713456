"""`hint`: the next hint for what is failing now, or the review of a part that passes."""

from argparse import Namespace

from autograder.student import printing
from autograder.student.terminal.programs import course_to_run
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import what_to_check
from autograder.wording.terminal import IN_TERMINAL


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    course = course_to_run(path, options)
    work = load_submission(path, course.assignment, bool(parts))
    folder, order = path if path.is_dir() else path.parent, " ".join(options.order)
    with Workspace(work, course) as workspace:
        for part in parts or [""]:
            printing.hint(workspace, part, order, folder, None, IN_TERMINAL)
    return 0
