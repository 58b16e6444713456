"""Proves that each example prints what its lesson says, and finds an answer that is renamed."""

import ast
import copy
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path

from autograder.assignment.folder import Assignment
from autograder.common import syntax
from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.staff.release.lessons import Example, Lesson, lesson_data, place_of

_TELLING_SIZE = 18  # Syntax nodes. Smaller pieces, such as a getter, are the same in any program.


def check_examples(assignment: Assignment, shown: dict[str, Lesson]) -> None:
    """Run each example on its own, in a folder like a kit's, and compare what it prints."""
    home = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="cardlab-") as folder:
        for name, data in (assignment.data | lesson_data(assignment, shown)).items():
            write_atomically(Path(folder, name), data)
        os.chdir(folder)
        try:
            for name, lesson in shown.items():
                for example in (each for each in lesson.blocks if isinstance(each, Example)):
                    if problem := _problem_with(example):
                        raise UsageError(f"{place_of(assignment, name, example.code)}: {problem}")
        finally:
            os.chdir(home)


def _problem_with(example: Example) -> str | None:
    with redirect_stdout(io.StringIO()) as printed:
        try:
            exec(example.code, {"__name__": "__main__"})
        except Exception as error:
            return f"this example raises {type(error).__name__}: {error}"
    if printed.getvalue() == example.output:
        return None
    return (
        f"this example prints {printed.getvalue()!r}, and not {example.output!r}. "
        "Put what it prints in an `output` fence below it."
    )


def shapes(source: str) -> Iterator[str]:
    """Each statement, and each two in a row, with names and texts left out. Two pieces of code
    have the same shape if renaming would make one into the other."""
    for node in (inner for top in syntax.body_of(source) for inner in ast.walk(top)):
        for body in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(body, list):
                pieces = [*([each] for each in body), *map(list, pairwise(body))]
                yield from filter(None, map(_shape, pieces))


def _shape(statements: list[ast.stmt]) -> str:
    piece, numbers = copy.deepcopy(ast.Module(statements, [])), dict[str, str]()
    nodes = [node for node in ast.walk(piece) if not isinstance(node, ast.expr_context)]
    for node in nodes:
        for field in ("id", "attr", "arg", "name"):
            if isinstance(name := getattr(node, field, None), str):
                setattr(node, field, numbers.setdefault(f"{field} {name}", str(len(numbers))))
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(piece) if len(nodes) >= _TELLING_SIZE else ""
