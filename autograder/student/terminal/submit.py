"""`submit`: make the zip that is handed in."""

from argparse import Namespace

from autograder.student.printing import submit
from autograder.submission.locate import course_for, work_path
from autograder.wording.results import has_error


def run(options: Namespace) -> int:
    path = work_path(options.path)
    return 3 if has_error(submit(path, course_for(path, options.course), options.out)) else 0
