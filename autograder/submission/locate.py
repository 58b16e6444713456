"""Finding the work that a student's command is about, and the course that it belongs to."""

from pathlib import Path

from autograder.assignment.course import Course, find_course
from autograder.assignment.parts import part_named
from autograder.assignment.resources import CARDS, PACKAGE
from autograder.common.errors import UsageError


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


def deck_file(path: Path) -> Path:
    """The work's own cards.txt, if it has one."""
    return path / CARDS.name if (path / CARDS.name).is_file() else CARDS
