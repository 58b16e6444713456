"""`autograder.marking.mark`, as the first release had it."""

from collections.abc import Sequence

from autograder.assignment.course import Course
from autograder.feedback.marking import check_submission
from autograder.feedback.results import Result
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission import Submission


def mark(submission: Submission, course: Course, parts: Sequence[str] = ()) -> Result:
    with SubprocessRunner(course.limits) as runner:
        return check_submission(submission, course, runner, parts)
