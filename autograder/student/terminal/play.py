"""`play`: the assignment's game, on the student's own code."""

from argparse import Namespace

from autograder.activities.trial import NotReady
from autograder.student import printing
from autograder.student.terminal.programs import course_to_run, workspace_to_run
from autograder.submission.locate import work_path


def run(options: Namespace) -> int:
    course = course_to_run(work_path(options.path), options)
    try:
        with workspace_to_run(options.path, course, options.reference) as workspace:
            printing.play(workspace, options.seed)
    except NotReady as reason:
        print(reason)
        return 1
    return 0
