"""Finding the work that a student's command is about, and the course that it belongs to."""

import sys
from pathlib import Path

from autograder.course import Course, find_course
from autograder.errors import UsageError
from autograder.parts import PARTS, part_named
from autograder.program import Program
from autograder.resources import CARDS, IS_STAFF, PACKAGE, given_modules, our_module
from autograder.submission import Submission, load_submission


def work_path(given: Path | None) -> Path:
    if given is not None:
        return given
    is_repository = Path("assignments/blackjack").is_dir() and not Path("blackjack").is_dir()
    return Path("assignments" if is_repository else ".")


def course_for(path: Path, given: Path | None = None) -> Course:
    return find_course(given, path, Path.cwd(), PACKAGE.parent)


def assigned_part(name: str, course: Course) -> str:
    if part_named(name).name not in course.points:
        raise UsageError(f"{name} is not one of the parts that you write in this course.")
    return name


def program_of(submission: Submission, course: Course) -> Program:
    return Program(submission.modules, given_modules(course.provided), submission.origins)


def program_to_run(path: Path | None, course: Course, use_reference: bool) -> Program:
    """Staff who have no work at hand get the solutions, and are told so."""
    if IS_STAFF and path is None and not use_reference and not _has_work(work_path(None), course):
        print("No part is started here, so this runs the solutions.", file=sys.stderr)
        use_reference = True
    if use_reference:
        return Program({name: our_module(name) for name in PARTS}, given_modules())
    return program_of(load_submission(work_path(path)), course)


def _has_work(path: Path, course: Course) -> bool:
    try:
        return any(map(program_of(load_submission(path), course).is_started, course.assigned))
    except UsageError:
        return False


def deck_file(path: Path) -> Path:
    """The work's own cards.txt, if it has one."""
    return path / CARDS.name if (path / CARDS.name).is_file() else CARDS
