"""Builds the notebooks from the lesson's prose and the solutions' modules.

The prose is Markdown. A python fence becomes a code cell, and these comments steer the rest:
`parts` stands for the lessons of the assigned parts, `work` places a part's cell and its check,
`question N` places a written question, and `if experiment` keeps what follows only for a course
that has the experiment.
"""

import re
from collections.abc import Callable, Iterator
from string import Template

import nbformat
from nbformat import NotebookNode, v4

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.staff.marks.questions import LESSON, questions

_PIECE = re.compile(r"^<!-- (.+?) -->$|^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_WORK = "<!-- work -->"


def notebooks(
    course: Course, command: str, code_of: Callable[[str], str], answer_to: Callable[[int], str]
) -> dict[str, NotebookNode]:
    """Each notebook by its file name. The functions give the content of the cells to fill in."""
    built = {}
    lessons = "\n".join(map(_lesson, course.assigned))
    for name in ("lab", "experiment") if course.has_experiment else ("lab",):
        prose = (LESSON / f"{name}.md").read_text("utf-8").replace("<!-- parts -->", lessons)
        names = {"title": course.title, "first": course.assigned[0], "cardlab": command}
        text = Template(prose).safe_substitute(names)
        built[f"{name}.ipynb"] = new_notebook(list(_cells(text, course, code_of, answer_to)))
    return built


def _lesson(part: str) -> str:
    if not (path := LESSON / f"{part}.md").is_file():
        raise UsageError(f"The part {part} has no lesson. Write it in {path}.")
    text = path.read_text("utf-8")
    return f"<!-- part {part} -->\n{text}\n" + ("" if _WORK in text else f"{_WORK}\n")


def new_notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):  # Fixed ids, so that the bytes are reproducible.
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{number}")
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode("utf-8", "replace")


def _cells(
    text: str, course: Course, code_of: Callable[[str], str], answer_to: Callable[[int], str]
) -> Iterator[NotebookNode]:
    pieces = _PIECE.split(text)
    part, is_wanted = "", True
    for prose, directive, code in zip(
        pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True
    ):
        if is_wanted and prose.strip():
            yield new_cell("markdown", prose)
        word, _, argument = (directive or "").partition(" ")
        if word == "part":
            part = argument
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
) -> NotebookNode:
    text = source.strip()
    cell = v4.new_code_cell(text) if kind == "code" else v4.new_markdown_cell(text)
    if grade_id:
        cell.metadata.nbgrader = {
            "schema_version": 3,
            "grade_id": grade_id,
            "grade": points is not None,
            "solution": solution,
            "locked": not solution,
            **({} if points is None else {"points": points}),
        }
    return cell
