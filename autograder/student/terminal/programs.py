"""Which code `play` and an assignment's own commands run."""

import sys
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.installation import IS_STAFF
from autograder.source.program import program_of, solution_of
from autograder.student.workspace import Workspace
from autograder.submission import Submission, load_submission
from autograder.submission.locate import work_path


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
