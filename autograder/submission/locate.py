"""Finding the work that a student's command is about, and the course that it belongs to."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from autograder.assignment.catalogue import public_cases
from autograder.assignment.course import Course, find_course
from autograder.assignment.parts import PARTS, part_named
from autograder.assignment.resources import CARDS, PACKAGE
from autograder.common.errors import UsageError


def work_path(given: Path | None) -> Path:
    if given is not None:
        return given
    is_repository = Path("assignments/blackjack").is_dir() and not Path("blackjack").is_dir()
    return Path("assignments" if is_repository else ".")


def course_for(path: Path, given: Path | None = None) -> Course:
    return find_course(given, path, Path.cwd(), PACKAGE.parent)


def part_meant(text: str) -> str | None:
    """stack, Stack, stack.py and blackjack/stack.py all mean the part stack."""
    name = re.split(r"[/\\]", text.strip().lower())[-1].removesuffix(".py").replace("-", "_")
    return name if name in PARTS else None


def what_to_check(
    argument: str | None,
    named_parts: Sequence[str],
    settings: Path | None,
    path: Path | None = None,
) -> tuple[Path, list[str]]:
    """The work and the parts that a command is about. `argument` may name either."""
    if argument is not None:
        given = Path(argument)
        if part_meant(argument) and not given.is_dir():
            named_parts = [argument, *named_parts]
            if given.is_file():
                folder = given.resolve().parent
                path = path or (folder.parent if folder.name == "blackjack" else folder)
        elif not given.exists() and argument in public_cases("warm_ups"):
            named_parts = [argument]
        elif not given.exists() and get_close_matches(
            argument.removesuffix(".py"), PARTS, cutoff=0.7
        ):
            named_parts = [argument.removesuffix(".py")]
        else:
            path = given
    path = work_path(path)
    course = course_for(path, settings)
    return path, list(dict.fromkeys(assigned_part(name, course) for name in named_parts))


def assigned_part(name: str, course: Course) -> str:
    name = part_meant(name.removeprefix("test_")) or name
    if name in public_cases("warm_ups"):
        raise UsageError(f"{name} is a warm-up, so it has no marks and no hints. You can trace it.")
    if part_named(name).name not in course.points:
        raise UsageError(f"{name} is not one of the parts that you write in this course.")
    return name


def deck_file(path: Path) -> Path:
    """The work's own cards.txt, if it has one."""
    return path / CARDS.name if (path / CARDS.name).is_file() else CARDS
