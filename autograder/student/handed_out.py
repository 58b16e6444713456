"""Tells the files that a student changed from those that are still as we handed them out."""

from autograder.assignment.course import Course
from autograder.assignment.lessons import example_test, warm_ups
from autograder.common.text_files import read_text
from autograder.submission.notebook import is_as_handed_out


def exercise_files(course: Course) -> dict[str, str]:
    """The files that have something for the student to write, as they are handed out."""
    assignment = course.assignment
    files = {course.path_of(part): course.starter(part) for part in course.assigned}
    files |= {f"my_tests/test_{part}.py": example_test(assignment, part) for part in course.tested}
    files |= {f"warmups/{name}.py": each.starter for name, each in warm_ups(course).items()}
    return files | {"try_it.py": assignment.table("exercises")["try_it"]}


def given_files(course: Course) -> dict[str, str]:
    modules, package = course.given_modules(), course.assignment.package
    if package not in (*modules, *course.assignment.parts):
        modules[package] = course.assignment.table("exercises")["run_directly"]
    return {course.path_of(name): source for name, source in modules.items()}


def is_changed(path: str, data: bytes, course: Course) -> bool:
    if path.endswith(".ipynb"):
        return not is_as_handed_out(data)
    return read_text(data) != (exercise_files(course) | given_files(course)).get(path)
