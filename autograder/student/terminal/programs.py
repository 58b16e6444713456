"""Which code a command runs, and whether it must be confined."""

import sys
from argparse import Namespace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.installation import IS_STAFF
from autograder.sandbox import confinement
from autograder.source.program import program_of, solution_of
from autograder.student.workspace import Workspace
from autograder.submission import Submission, load_submission
from autograder.submission.locate import course_for, work_path


def course_to_run(path: Path, options: Namespace) -> Course:
    """The work's course. When staff name work that is somewhere else, it is run confined."""
    course = course_for(path, options.course)
    if IS_STAFF and path.exists() and path.resolve() != work_path(None).resolve():
        confinement.choose(course, options.unconfined)
    return course


def workspace_to_run(path: Path | None, course: Course, use_reference: bool) -> Workspace:
    """Staff who have no work at hand get the solutions, and are told so."""
    if IS_STAFF and path is None and not use_reference and not _has_work(work_path(None), course):
        print("No part is started here, so this runs the solutions.", file=sys.stderr)
        use_reference = True
    if use_reference:
        solved = solution_of(course).sources
        modules = {part: solved[part] for part in course.assignment.parts}
        return Workspace(Submission("solutions", course.assignment, modules), course)
    return Workspace(load_submission(work_path(path), course.assignment), course)


def _has_work(path: Path, course: Course) -> bool:
    try:
        return any(
            map(
                program_of(load_submission(path, course.assignment), course).is_started,
                course.assigned,
            )
        )
    except UsageError:
        return False
