"""`hint`: the next hint for what is failing now."""

from argparse import Namespace

from autograder.feedback.hints import hints_text
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import course_for, what_to_check


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    course, work = course_for(path, options.course), load_submission(path, bool(parts))
    with Workspace(work, course) as workspace:
        for part in parts or [""]:
            hints = workspace.hint(part, path if path.is_dir() else path.parent)
            print(hints_text(hints, "Ask again for the next."))
    return 0
