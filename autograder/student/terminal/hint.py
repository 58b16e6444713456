"""`hint`: the next hint for what is failing now."""

from argparse import Namespace

from autograder.student.terminal.programs import course_to_run
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import what_to_check
from autograder.wording.hints import hints_text


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    course = course_to_run(path, options)
    work = load_submission(path, course.assignment, bool(parts))
    with Workspace(work, course) as workspace:
        for part in parts or [""]:
            hints = workspace.hint(part, path if path.is_dir() else path.parent)
            print(hints_text(hints, "Ask again for the next."))
    return 0
