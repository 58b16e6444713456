"""The notebooks that formgrader shows. It shows nothing else, so all work is laid out in them."""

import html
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from autograder.assignment.course import Course
from autograder.common.escaping import for_terminal
from autograder.common.text_files import write_atomically
from autograder.staff.cases.secrecy import for_student
from autograder.staff.folder.stored import Saved
from autograder.staff.release.notebooks import new_cell, new_notebook, notebook_bytes, notebooks
from autograder.submission.answers import UNNUMBERED
from autograder.submission.notebook import Evidence
from autograder.submission.own_tests import is_untouched_example
from autograder.wording.results import PartResult, Result
from autograder.wording.terminal import STATUS_WORDS, marked_calls


def answer_to(result: Result, number: int | str) -> str:
    """Text that is under no question may belong to any of them."""
    own, loose = (result["answers"].get(str(each), "") for each in (number, UNNUMBERED))
    return f"{own}\n\n[Under no question:]\n{loose}" if own and loose else own or loose


def write_notebooks(state: Saved, root: Path, result: Result, course: Course) -> set[str]:
    """Return the marked cells whose work differs from that of the last export."""

    def code_of(part: str) -> str:
        return for_terminal(state["modules"].get(part, "# Not handed in.")).removeprefix("\n")

    def shown_answer(number: int) -> str:
        # As preformatted text: Markdown would let a student's HTML run in the marker's browser.
        text = html.escape(for_terminal(answer_to(result, number) or "(No answer.)"))
        return f'<pre style="white-space: pre-wrap">{text.replace(chr(10), "<br>")}</pre>'

    books = notebooks(course, "python -m autograder", code_of, shown_answer)
    parts = {f"check_{part['name']}": part for part in for_student(result["parts"])}
    books["lab.ipynb"].cells = [
        cell
        for cell in books["lab.ipynb"].cells
        if "nbgrader" in cell.metadata or cell.source.startswith("### Question ")
    ]
    for name, source in state["modules"].items():
        if name.startswith("test_") and not is_untouched_example(course.assignment, name, source):
            books["lab.ipynb"].cells.append(
                new_cell("code", for_terminal(f"# {name}.py\n{source}"))
            )
    books["lab.ipynb"] = new_notebook(books["lab.ipynb"].cells)
    for cell in books["lab.ipynb"].cells:
        if cell.id in parts:
            cell.outputs = [v4.new_output("stream", text=_feedback(parts[cell.id]))]
    if "experiment.ipynb" in books:
        evidence = [Evidence(*each) for each in state["experiment"]]
        books["experiment.ipynb"] = _own_experiment(books["experiment.ipynb"], evidence)

    home, changed = Path(result["student"], course.assignment.package), set()
    for name, book in books.items():
        path = root / "autograded" / home / name
        before = _work_in(nbformat.read(path, 4)) if path.is_file() else {}
        changed |= {cell for cell, work in _work_in(book).items() if before.get(cell, work) != work}
        write_atomically(path, notebook_bytes(book))
    for name in ("timestamp.txt", "submission_secret.txt"):  # release_feedback needs both.
        original = root / "submitted" / home / name
        if original.is_file() and not original.is_symlink():
            shutil.copyfile(original, root / "autograded" / home / name)
    return changed


def _work_in(book: NotebookNode) -> dict[str, str]:
    """By the id of the cell that holds its mark."""
    about = [(cell.metadata.get("nbgrader", {}), cell.source) for cell in book.cells]
    return {
        a["grade_id"].replace("part_", "check_"): text for a, text in about if a.get("solution")
    }


def _own_experiment(template: NotebookNode, evidence: list[Evidence]) -> NotebookNode:
    """Each question and answer, below the cells that the student ran on the way to it."""
    said = (
        "The code and its output are the student's own."
        if evidence
        else "No experiment notebook that had been run was handed in."
    )
    cells, waiting = [new_cell("markdown", f"# The experiment\n\n{said}")], list(evidence)
    for question, answer in zip(template.cells, template.cells[1:], strict=False):
        if answer.id.startswith("answer_"):
            number = int(answer.id.removeprefix("answer_"))
            cells += [
                *(_cell(each) for each in waiting if each.question <= number),
                question,
                answer,
            ]
            waiting = [each for each in waiting if each.question > number]
    return new_notebook([*cells, *map(_cell, waiting)])


def _cell(evidence: Evidence) -> NotebookNode:
    cell = new_cell("code", for_terminal(evidence.source))
    cell.outputs = [v4.new_output("display_data", {kind: data}) for kind, data in evidence.outputs]
    return cell


def _feedback(part: PartResult) -> str:
    lines = [f"{part['name']}: {part['score']:g} of {part['max_score']:g}"]
    for check in part["checks"]:
        lines.append(f"{STATUS_WORDS[check['status']]:<9}{check['title']}")
        pieces = [check["message"], *marked_calls(check), check["edge"], check["explanation"]]
        said = "\n".join([*pieces, check["advice"] or "", check["where_text"]])
        lines += [f"{'':<9}  {line}" for line in said.splitlines() if line]
    return for_terminal("\n".join(lines) + "\n")
