"""Builds the notebooks from the lesson's prose and the solutions' modules.

The prose is Markdown. A python fence becomes a code cell, and these comments steer the rest:
`part NAME` and `if experiment` open a section that a course may leave out, `work` places the
part's cell and its check, and `question N` places a written question.
"""

import json
import re
from collections.abc import Callable, Iterator
from string import Template
from typing import Any

from autograder.course import Course
from autograder.staff.questions import LESSON, questions

Cell = dict[str, Any]
_PIECE = re.compile(r"^<!-- (.+?) -->$|^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebooks(
    course: Course, command: str, code_of: Callable[[str], str], answer_to: Callable[[int], str]
) -> dict[str, dict[str, Any]]:
    """Each notebook by its file name. The functions give the content of the cells to fill in."""
    built = {}
    for name in ("lab", "experiment") if course.has_experiment else ("lab",):
        prose = Template((LESSON / f"{name}.md").read_text(encoding="utf-8"))
        text = prose.substitute(title=course.title, first=course.assigned[0], cardlab=command)
        built[f"{name}.ipynb"] = new_notebook(list(_cells(text, course, code_of, answer_to)))
    return built


def new_notebook(cells: list[Cell]) -> dict[str, Any]:
    for number, cell in enumerate(cells):  # Fixed ids, so that the bytes are reproducible.
        cell["id"] = cell["metadata"].get("nbgrader", {}).get("grade_id", f"cell-{number}")
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    return (json.dumps(notebook, indent=1, sort_keys=True) + "\n").encode()


def _cells(
    text: str, course: Course, code_of: Callable[[str], str], answer_to: Callable[[int], str]
) -> Iterator[Cell]:
    pieces = _PIECE.split(text)
    part, is_wanted = "", True
    for prose, directive, code in zip(
        pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True
    ):
        if is_wanted and prose.strip():
            yield new_cell("markdown", prose)
        word, _, argument = (directive or "").partition(" ")
        if word == "part":
            part, is_wanted = argument, argument in course.points
        elif word == "if":
            is_wanted = course.has_experiment
        elif is_wanted and code:
            yield new_cell("code", code)
        elif is_wanted and word == "work":
            yield new_cell("code", f"%%part {part}\n{code_of(part)}", f"part_{part}", solution=True)
            yield new_cell("code", f'check("{part}")', f"check_{part}", points=course.points[part])
        elif word == "question" and int(argument) in course.questions:
            worth, question = course.written_points, questions()[int(argument)]
            yield new_cell(
                "markdown", f"### Question {argument} ({worth:g} points)\n\n{question.text}"
            )
            answer = f"**Answer {argument}.**\n\n{answer_to(int(argument))}"
            yield new_cell("markdown", answer, f"answer_{argument}", solution=True, points=worth)


def new_cell(
    kind: str, source: str, grade_id: str = "", solution: bool = False, points: float | None = None
) -> Cell:
    cell: Cell = {"cell_type": kind, "metadata": {}, "source": source.strip().splitlines(True)}
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    if grade_id:
        cell["metadata"]["nbgrader"] = {
            "schema_version": 3,
            "grade_id": grade_id,
            "grade": points is not None,
            "solution": solution,
            "locked": not solution,
            **({} if points is None else {"points": points}),
        }
    return cell
