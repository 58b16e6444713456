"""Takes the part cells, the written answers and the experiment out of a notebook, unrun."""

import html
import json
import re
from typing import Any, NamedTuple

from autograder.common import syntax
from autograder.common.text_files import decode, unix_lines
from autograder.submission import answers

# Comments, blank lines and other magics may stand above it.
PART_LINE = re.compile(r"\A((?:[ \t]*(?:[#%].*)?\n)*?)[ \t]*%%[ \t]*part[ \t]+([\w.]+).*")
_ANSWER_ID = re.compile(r"answer[-_](\d)")
_OUR_CELL_ID = re.compile(r"cell-\d+")


class Cell(NamedTuple):
    number: int
    module: str | None  # None for a code cell without a %%part line.
    source: str
    run_order: int = 0


class Evidence(NamedTuple):
    """A code cell that was run on the way to a question, with its text and pictures."""

    question: int  # The one that it comes before.
    source: str
    outputs: list[tuple[str, str]]  # Each "text/plain" or "image/png", and the content.


class Notebook(NamedTuple):
    cells: list[Cell]
    answers: answers.Answers
    experiment: list[Evidence]


def module_name(written: str) -> str:
    return written.lower().removesuffix(".py")


def read_notebook(data: bytes) -> Notebook:
    """Raises ValueError if this is no notebook. A cell's type and metadata do not matter."""
    try:
        cells = json.loads(decode(data).text)["cells"]
    except (ValueError, LookupError, TypeError, RecursionError):
        cells = None
    if not isinstance(cells, list):
        raise ValueError("is damaged, or is not a notebook")
    book, loose = Notebook([], [], []), []
    question = latest = 0  # The one being answered, if any; and the last one seen.
    for number, cell in enumerate(cells, 1):
        if not (source := _text(_get(cell, "source"))).strip():
            continue
        is_code, count = cell.get("cell_type") == "code", cell.get("execution_count")
        order = count if isinstance(count, int) else 0
        if found := PART_LINE.match(source):
            # What stood above stays, blank, so that line numbers match what Jupyter shows.
            code = "\n" * found[1].count("\n") + source[found.end() :]
            book.cells.append(Cell(number, module_name(found[2]), code, order))
            question = 0
        elif starts := _question(cell, source, is_code):
            question = latest = starts
            book.answers.extend(answers.read_answers(source, question))
        elif _get(cell, "metadata", "cardlab", "printed") == answers.fingerprint(source):
            question = 0
        elif is_code and source.startswith("%%warmup"):
            continue
        elif is_code and not (question and _is_prose(source)):
            book.cells.append(Cell(number, None, source, order))
            book.experiment.append(Evidence(latest + 1, source, _outputs(cell)))
        elif any(line.strip() and answers.is_printed(line) for line in source.split("\n")):
            question = 0
            loose.append(source)
        elif _OUR_CELL_ID.fullmatch(str(cell.get("id"))):  # Another release's lesson.
            question = 0
        elif question:
            book.answers.extend(answers.read_answers(source, question))
        else:
            loose.append(source)
    book.answers.extend(answers.read_answers("\n\n".join(loose)))
    has_run = latest and any(each.outputs for each in book.experiment)
    return book if has_run else book._replace(experiment=[])


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return unix_lines("".join(line for line in lines if isinstance(line, str)))


def _question(cell: Any, source: str, is_code: bool) -> int | None:
    if found := _ANSWER_ID.fullmatch(str(_get(cell, "metadata", "nbgrader", "grade_id"))):
        return int(found[1])
    can_be_text = not is_code or _is_prose(source)
    return answers.labelled_number(source.lstrip().partition("\n")[0]) if can_be_text else None


def _is_prose(source: str) -> bool:
    """A new cell is a code cell, and students type their answers there too."""
    if isinstance(tree := syntax.parse(source), SyntaxError):
        return not re.match(r"\s*([%!]|(def|class|import|from|for) )", source)
    return all(map(syntax.is_docstring, tree.body))


def _outputs(cell: Any) -> list[tuple[str, str]]:
    """Only plain text and pictures, which cannot run in a marker's browser."""
    found = []
    for output in cell["outputs"] if isinstance(cell.get("outputs"), list) else ():
        markup = _text(_get(output, "data", "text/html")).replace("</div>", "\n")
        shown = re.sub(r"\s*\n\s*", "\n", html.unescape(re.sub("<[^<>]*>", " ", markup))).strip()
        text = _text(_get(output, "text")) or shown or _text(_get(output, "data", "text/plain"))
        picture = _text(_get(output, "data", "image/png"))
        if picture and re.fullmatch(r"[A-Za-z0-9+/=\s]+", picture):
            found.append(("image/png", picture))
        elif text:
            found.append(("text/plain", text))
    return found
