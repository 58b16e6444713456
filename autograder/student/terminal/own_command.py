"""Runs one of the commands that the assignment itself defines."""

import sys
from argparse import Namespace

from autograder.activities.activity import function_of
from autograder.activities.trial import NotReady
from autograder.common.installation import IS_STAFF
from autograder.student.terminal.programs import course_to_run, workspace_to_run
from autograder.submission.locate import work_path


def run(options: Namespace) -> int:
    folder = work_path(options.path)
    course = course_to_run(folder, options)
    try:
        with workspace_to_run(options.path, course, options.reference) as workspace:
            function_of(course.assignment, options.verb)(workspace.for_activities(folder), options)
    except NotReady as reason:
        print(reason, file=sys.stderr)
        if IS_STAFF:
            print("Staff can add --reference, to run the solutions.", file=sys.stderr)
        return 1
    return 0
