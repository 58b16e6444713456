"""The course, and the page's files as a Submission."""

from functools import cache

from autograder.assignment.course import Course, find_course
from autograder.assignment.resources import PACKAGE
from autograder.submission import Submission, submission_from
from autograder.submission.files import Files

Texts = dict[str, str]  # By their paths in a kit.


@cache
def course() -> Course:
    return find_course(None, PACKAGE.parent)


def as_bytes(files: Texts) -> dict[str, bytes]:
    return {path: text.encode("utf-8", "replace") for path, text in files.items()}


def work_in(files: Texts) -> Submission:
    loaded = Files()
    loaded.content.update(as_bytes(files))
    return submission_from("you", loaded)
