"""The course, and the page's files as a Workspace."""

from functools import cache

from autograder.assignment.course import Course, read_settings
from autograder.common.installation import PACKAGE
from autograder.student.workspace import Workspace
from autograder.submission import submission_from
from autograder.submission.files import Files

Texts = dict[str, str]  # By their paths in a kit.


@cache
def course() -> Course:
    return read_settings(None, PACKAGE.parent).course


def as_bytes(files: Texts) -> dict[str, bytes]:
    return {path: text.encode("utf-8", "replace") for path, text in files.items()}


def workspace_of(files: dict[str, bytes]) -> Workspace:
    """It needs no closing, as its code runs in this process."""
    loaded = Files()
    loaded.content.update(files)
    return Workspace(submission_from("you", loaded, course().assignment), course())
