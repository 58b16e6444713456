"""`autograder.staff.follow_through.grade`, as the first release had it."""

from collections.abc import Sequence

from autograder.assignment.course import Course
from autograder.feedback.results import Result
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.staff.grading.follow_through import grade_submission
from autograder.submission import Submission


def grade(submission: Submission, course: Course, parts: Sequence[str] = ()) -> Result:
    with SubprocessRunner(course.limits) as runner:
        return grade_submission(submission, course, runner, parts)
