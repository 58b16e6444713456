"""`submit`: make the zip that is handed in."""

from argparse import Namespace

from autograder.feedback.handing_in import submit
from autograder.feedback.results import has_error
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission.locate import course_for, work_path


def run(options: Namespace) -> int:
    path = work_path(options.path)
    course = course_for(path, options.course)
    with SubprocessRunner(course.limits) as runner:
        return 3 if has_error(submit(path, course, runner, options.out)) else 0
