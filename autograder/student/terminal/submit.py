"""`submit`: make the zip that is handed in."""

from argparse import Namespace

from autograder.student.printing import submit
from autograder.student.terminal.programs import course_to_run
from autograder.submission.locate import work_path
from autograder.wording.results import has_error


def run(options: Namespace) -> int:
    path = work_path(options.path)
    return 3 if has_error(submit(path, course_to_run(path, options), options.out)) else 0
