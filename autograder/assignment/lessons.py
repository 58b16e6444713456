"""Which lessons a course has, and where in them a section or a warm-up is."""

from typing import NamedTuple

from autograder.assignment.folder import Assignment
from autograder.assignment.settings import Course

START, TESTING, TASK = "start", "testing", "Your task"


class WarmUp(NamedTuple):
    name: str
    summary: str
    starter: str
    calls: list[list[str]]  # Each is code, and its value's repr() or "raises SomeError".
    files: dict[str, str]


def lesson_names(course: Course) -> list[str]:
    """The course's lessons, in order. The one on testing follows the first part that has tests."""
    names = [START, *course.assigned]
    if course.tested and course.assignment.table("exercises")["teaches_testing"]:
        names.insert(names.index(course.tested[0]) + 1, TESTING)
    return names


def lesson_with(section: str, course: Course, part: str) -> str | None:
    """The lesson that has this section, in this course."""
    contents = course.assignment.table("lessons")
    names = [part] if section == TASK else lesson_names(course)
    return next((n for n in names if n in contents and section in contents[n]["sections"]), None)


def warm_ups(course: Course) -> dict[str, WarmUp]:
    contents = course.assignment.table("lessons")
    table = course.assignment.table("exercises")["warm_ups"]
    names = (name for lesson in lesson_names(course) for name in contents[lesson]["warm_ups"])
    return {name: WarmUp(name, *table[name]) for name in names}


def example_test(assignment: Assignment, part: str) -> str:
    """The starter of my_tests/test_<part>.py."""
    return str(assignment.table("exercises")["example_tests"][part])
