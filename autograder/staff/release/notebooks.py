"""Builds the notebooks from the lessons and the solutions' modules."""

import re
from collections.abc import Callable, Iterator

import nbformat
from nbformat import NotebookNode, v4

from autograder.activities.activity import activities_of
from autograder.assignment.course import Course
from autograder.assignment.lessons import TESTING, example_test, warm_ups
from autograder.assignment.parts import TESTS
from autograder.staff.release.lesson_pages import PREDICT, folded_answer
from autograder.staff.release.lessons import (
    Activity,
    Block,
    Example,
    Prose,
    Slot,
    blocks_of,
    lessons,
    question_slots,
    rendered,
)
from autograder.submission.answers import fingerprint
from autograder.submission.notebook import PART_LINE, cells_fingerprint
from autograder.submission.release_record import record_of

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# After a restart, Jupyter itself says only that the magic is "not found".
_REMINDER = "  # Not found? Run this notebook's first code cell, and try again."


def notebooks(
    course: Course,
    command: str,
    code_of: Callable[[str], str],
    answer_to: Callable[[int], str],
    for_nbgrader: bool = False,
) -> dict[str, NotebookNode]:
    """Each notebook by its file name. The functions give the content of the cells to fill in."""
    taught = list(_all_lessons(course, command))
    typed = " ".join(block.code for block in taught if isinstance(block, Activity))
    imports = {"check", "hint", "quiz", "restore", "submit", "trace"}
    imports |= activities_of(course.assignment).keys() & set(re.findall(r"\w+", typed))
    if course.can_play:
        imports.add("play")

    def blocks_in(name: str) -> list[Block]:
        values = {"imports": sorted(imports), "for_nbgrader": for_nbgrader}
        text = rendered(f"{name}.md", course, "notebook", command, **values)
        return list(blocks_of(text, name, course.assignment))

    books = {"lab": blocks_in("lab")}
    if course.has_experiment:
        books["experiment"] = blocks_in("experiment")
    placed = [*taught, *(block for blocks in books.values() for block in blocks)]
    books.get("experiment", taught).extend(question_slots(course, placed))
    place = books["lab"].index(Slot("lessons", "lab"))
    books["lab"][place : place + 1] = taught
    built = {}
    for name, blocks in books.items():
        cells = [cell for block in blocks for cell in _cells(block, course, code_of, answer_to)]
        built[f"{name}.ipynb"] = new_notebook(cells)
        built[f"{name}.ipynb"].metadata.cardlab["release"] = record_of(course)
    return built


def _all_lessons(course: Course, command: str) -> Iterator[Block]:
    shown = lessons(course, "notebook", command)
    # The first part's tests wait for the lesson on testing, which follows that part.
    tests_after = {part: part for part in course.tested}
    if TESTING in shown:
        tests_after[TESTING] = tests_after.pop(course.tested[0])
    for name, lesson in shown.items():
        yield from (Prose(f"## {lesson.title}"), *lesson.blocks)
        if name in tests_after:
            yield Slot("tests", tests_after[name])
    if course.tests_points:
        yield Slot("marked", TESTS)


def new_notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):  # Fixed ids, so that the bytes are reproducible.
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{number}")
    metadata: dict[str, object] = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    metadata["cardlab"] = {"handed_out": cells_fingerprint(cell.source for cell in cells)}
    return v4.new_notebook(cells=cells, metadata=metadata)


def without_lessons(cells: list[NotebookNode]) -> list[NotebookNode]:
    """For markers: the work, its checks, and any text or cell that the student added."""

    def is_lesson(cell: NotebookNode) -> bool:
        if cell.cell_type == "markdown":
            return bool(cell.metadata.get("cardlab", {}).get("printed") == fingerprint(cell.source))
        return cell.get("id", "").startswith("cell-") and not PART_LINE.match(cell.source)

    return [cell for cell in cells if "nbgrader" in cell.metadata or not is_lesson(cell)]


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode("utf-8", "replace")


def _cells(
    block: Block, course: Course, code_of: Callable[[str], str], answer_to: Callable[[int], str]
) -> Iterator[NotebookNode]:
    match block:
        case Prose(text):
            yield new_cell("markdown", text.replace("](pictures/", "](lessons/pictures/"))
        case Activity(code) | Example(code, _, ""):
            yield new_cell("code", code)
        case Example(code):
            yield new_cell("markdown", PREDICT)
            yield new_cell("code", code)
            yield new_cell("markdown", folded_answer(block))
        case Slot("warm-up", name):
            yield new_cell("markdown", "**Warm-up, if you like.** Running this cell checks it.")
            yield new_cell("code", f"%%warmup {name}{_REMINDER}\n{warm_ups(course)[name].starter}")
        case Slot("work", part):
            yield new_cell(
                "code", f"%%part {part}{_REMINDER}\n{code_of(part)}", f"part_{part}", solution=True
            )
            yield new_cell("code", f'check("{part}")', f"check_{part}", points=course.points[part])
        case Slot("tests", part):
            yield new_cell("markdown", f"Your own tests for `{part}`. Running this cell runs them.")
            yield new_cell(
                "code", f"%%part test_{part}{_REMINDER}\n{example_test(course.assignment, part)}"
            )
        case Slot("marked", name):
            yield new_cell("code", f'check("{name}")', f"check_{name}", points=course.marked[name])
        case Slot("question", number) if int(number) in course.questions:
            worth = course.question_points[int(number)]
            question = course.assignment.questions[int(number)]
            yield new_cell(
                "markdown", f"### Question {number} ({worth:g} points)\n\n{question.text}"
            )
            answer = f"**Answer {number}.**\n\n{answer_to(int(number))}"
            yield new_cell("markdown", answer, f"answer_{number}", solution=True, points=worth)


def new_cell(
    kind: str, source: str, grade_id: str = "", solution: bool = False, points: float | None = None
) -> NotebookNode:
    text = source.strip()
    cell = v4.new_code_cell(text) if kind == "code" else v4.new_markdown_cell(text)
    if kind == "markdown" and not grade_id:  # So that it can be told from a student's own words.
        cell.metadata.cardlab = {"printed": fingerprint(text)}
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
