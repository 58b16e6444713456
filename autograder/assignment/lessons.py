"""Which lessons a course has, and where in them a section or a warm-up is."""

from typing import NamedTuple

from autograder.assignment.catalogue import public_cases
from autograder.assignment.course import Course

START, TESTING, TASK = "start", "testing", "Your task"


class WarmUp(NamedTuple):
    name: str
    summary: str
    starter: str
    calls: list[list[str]]  # Each is code, and its value's repr() or "raises SomeError".
    files: dict[str, str]


def lesson_names(course: Course) -> list[str]:
    """In order. The lesson on testing follows the first part that has tests."""
    names = [START, *course.assigned]
    if course.tested:
        names.insert(names.index(course.tested[0]) + 1, TESTING)
    return names


def lesson_with(section: str, course: Course, part: str) -> str | None:
    """The lesson that has this section, in this course."""
    contents = public_cases("lessons")
    names = [part] if section == TASK else lesson_names(course)
    return next((n for n in names if n in contents and section in contents[n]["sections"]), None)


def warm_ups(course: Course) -> dict[str, WarmUp]:
    contents, table = public_cases("lessons"), public_cases("warm_ups")
    names = (name for lesson in lesson_names(course) for name in contents[lesson]["warm_ups"])
    return {name: WarmUp(name, *table[name]) for name in names}


def example_test(part: str) -> str:
    """The starter of my_tests/test_<part>.py."""
    return str(public_cases("example_tests")[part])
