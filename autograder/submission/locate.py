"""Finding the work that a student's command is about, and the course that it belongs to."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from autograder.assignment.course import (
    Course,
    first_course_file,
    parse_course,
    read_settings,
    text_of,
)
from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.common.installation import PACKAGE


def work_path(given: Path | None) -> Path:
    if given is not None:
        return given
    is_repository = Path("assignments/lessons").is_dir() and not Path("lessons").is_dir()
    return Path("assignments" if is_repository else ".")


def course_for(path: Path, given: Path | None = None) -> Course:
    """The work's own course.toml counts, but cannot choose the assignment, whose code we run."""
    course = read_settings(given, Path.cwd(), PACKAGE.parent).course
    if given is None and (own := first_course_file(path)):
        return parse_course(text_of(own), str(own), course.assignment)
    return course


def part_meant(text: str, assignment: Assignment) -> str | None:
    """account, Account, account.py and bank/account.py all mean the part account."""
    name = re.split(r"[/\\]", text.strip().lower())[-1].removesuffix(".py").replace("-", "_")
    return name if name in assignment.parts else None


def what_to_check(
    argument: str | None,
    named_parts: Sequence[str],
    settings: Path | None,
    path: Path | None = None,
) -> tuple[Path, list[str]]:
    """The work and the parts that a command is about. `argument` may name either."""
    if argument is not None:
        given, assignment = Path(argument), course_for(Path(), settings).assignment
        warm_ups = assignment.table("exercises")["warm_ups"]
        if part_meant(argument, assignment) and not given.is_dir():
            named_parts = [argument, *named_parts]
            if given.is_file():
                folder = given.resolve().parent
                path = path or (folder.parent if folder.name == assignment.package else folder)
        elif not given.exists() and argument in warm_ups:
            named_parts = [argument]
        elif not given.exists() and get_close_matches(
            argument.removesuffix(".py"), assignment.parts, cutoff=0.7
        ):
            named_parts = [argument.removesuffix(".py")]
        else:
            path = given
    path = work_path(path)
    if not named_parts:
        return path, []
    course = course_for(path, settings)
    return path, list(dict.fromkeys(assigned_part(name, course) for name in named_parts))


def assigned_part(name: str, course: Course) -> str:
    name = part_meant(name.removeprefix("test_"), course.assignment) or name
    if name in course.assignment.table("exercises")["warm_ups"]:
        raise UsageError(
            f"`{name}` is a warm-up, so it has no marks and no hints. You can trace it."
        )
    if course.assignment.part_named(name).name not in course.points:
        raise UsageError(f"`{name}` is not one of the parts that you write in this course.")
    return name
