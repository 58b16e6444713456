"""A part of an assignment: one module that the student writes, with its own checks."""

from typing import NamedTuple

TESTS = "tests"  # What the student's own tests are called, when they are marked as a part.
WRITTEN = "written"  # The written questions, as a stage names them.


class Part(NamedTuple):
    name: str
    points: float
    needs: tuple[str, ...]
    defines: tuple[str, ...]  # Top-level names; the first identifies the part in a renamed file.
    todos: tuple[str, ...]  # The functions and methods that the student writes.
    given: tuple[str, ...]  # Those of `defines` that come already written.


class Question(NamedTuple):
    """A written question, as students see it."""

    title: str
    text: str
    points: float
