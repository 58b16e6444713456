"""The private seed of a course whose course.toml sets none."""

import secrets
from dataclasses import replace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.text_files import read_toml, write_atomically

FILE_NAME, _FORMAT = "course-seed.toml", 1


def new_seed() -> str:
    return secrets.token_hex(16)


def seed_file(seed: str) -> str:
    return (
        "# Made by cardlab. It chooses the hidden inputs, so never give it to students.\n"
        "# Keep it beside course.toml. A seed that is set there is used instead.\n"
        f'format = {_FORMAT}\nseed = "{seed}"\n'
    )


def with_seed(course: Course, folder: Path) -> Course:
    """`folder` is the course's. The seed is made there when it is first needed."""
    if course.seed is not None:
        return course
    path = folder / FILE_NAME
    if not path.exists():
        write_atomically(path, seed_file(new_seed()))
    try:
        stored = read_toml(path)
        if stored["format"] > _FORMAT:
            raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
        return replace(course, seed=str(stored["seed"]))
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{path} is damaged. Remove it to get new hidden inputs.") from None
