"""Tells the files that a student changed from those that are still as we handed them out."""

from autograder.assignment.catalogue import public_cases
from autograder.assignment.course import Course
from autograder.assignment.lessons import example_test, warm_ups
from autograder.assignment.resources import given_modules
from autograder.assignment.starters import solved, starter
from autograder.common.text_files import read_text
from autograder.submission.notebook import is_as_handed_out


def exercise_files(course: Course) -> dict[str, str]:
    """Those with something for the student to write."""
    files = {f"blackjack/{part}.py": starter(part, course) for part in course.assigned}
    files |= {f"my_tests/test_{part}.py": example_test(part) for part in course.tested}
    files |= {f"warmups/{name}.py": each.starter for name, each in warm_ups(course).items()}
    return files | {"try_it.py": str(public_cases("kit_files")["try_it.py"])}


def given_files(course: Course) -> dict[str, str]:
    modules = given_modules(course.provided)
    files = {f"blackjack/{name}.py": solved(source) for name, source in modules.items()}
    return files | {"blackjack/blackjack.py": str(public_cases("kit_files")["blackjack.py"])}


def is_changed(path: str, data: bytes, course: Course) -> bool:
    if path.endswith(".ipynb"):
        return not is_as_handed_out(data)
    return read_text(data) != (exercise_files(course) | given_files(course)).get(path)
