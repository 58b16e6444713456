"""The blackjack lab, and short ways to make things for it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course, default_course, parse_course, read_settings
from autograder.assignment.folder import Assignment
from autograder.assignment.lessons import example_test as example_test_in
from autograder.staff.authoring.markers import solved
from autograder.staff.authoring.texts import marked_texts
from autograder.submission import Submission, load_submission

LAB = Assignment.load()
PARTS = LAB.parts
_TEXTS = marked_texts(LAB, LAB.description.rules)


def course_with(**changes: Any) -> Course:
    return replace(default_course(LAB), **changes)


def course_from(text: str, name: str = "course.toml") -> Course:
    return parse_course(text, name, LAB)


def course_at(path: Path) -> Course:
    return read_settings(path).course


def our_module(name: str) -> str:
    """With its markers."""
    return _TEXTS[name]


def solved_module(name: str) -> str:
    return solved(_TEXTS[name])


def starter(part: str) -> str:
    return default_course(LAB).starter(part)


def example_test(part: str) -> str:
    return example_test_in(LAB, part)


def work_of(student: str, modules: dict[str, str] | None = None, **more: Any) -> Submission:
    return Submission(student, LAB, modules or {}, **more)


def load_work(path: Path, may_be_empty: bool = False) -> Submission:
    return load_submission(path, LAB, may_be_empty)
