"""Takes the part cells, the written answers and the experiment out of a notebook, unrun."""

import ast
import base64
import html
import json
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from autograder.assignment.folder import Assignment
from autograder.common import syntax
from autograder.common.text_files import decode, unix_lines
from autograder.submission import answers, release_record

# Comments, blank lines and other magics may stand above it.
PART_LINE = re.compile(r"\A((?:[ \t]*(?:[#%].*)?\n)*?)[ \t]*%%[ \t]*part[ \t]+([\w.]+).*")
_ANSWER_ID = re.compile(r"answer[-_](\d\d?)")
_CODE = re.compile(
    r"\s*([%!][\w%]|def \w+\(|class \w+[:(]|import [\w.]+( as \w+)?(, [\w.]+)*$|from [\w.]+ import "
    r"|for [\w, ()]+ in .*(:|\))$)",
    re.MULTILINE,
)
_PICTURE_KINDS = ("png", "jpeg", "gif", "webp")
_INLINE_PICTURE = re.compile(rf"data:image/({'|'.join(_PICTURE_KINDS)});base64,([A-Za-z0-9+/=]+)")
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
    pictures: dict[str, bytes]  # Those that were pasted into its text cells.
    release: dict[str, str]


def module_name(written: str) -> str:
    return written.lower().removesuffix(".py")


def read_notebook(data: bytes, assignment: Assignment) -> Notebook:
    """Raises ValueError if this is no notebook. A cell's type and metadata do not matter."""
    try:
        whole = json.loads(decode(data).text)
        cells = whole["cells"]
    except (ValueError, LookupError, TypeError, RecursionError):
        cells = None
    if not isinstance(cells, list):
        raise ValueError("is damaged, or is not a notebook")
    release = release_record.rules_in(_get(whole, "metadata", "cardlab", "release"))
    book, loose = Notebook([], [], [], {}, release), []
    question = latest = 0  # The one being answered, if any; and the last one seen.
    answered: set[int] = set()
    for number, cell in enumerate(cells, 1):
        if not (source := _text(_get(cell, "source"))).strip():
            continue
        is_code, count = cell.get("cell_type") == "code", cell.get("execution_count")
        order = count if isinstance(count, int) else 0
        if not is_code:
            source = _take_pictures(cell, number, source, book.pictures)
        if found := PART_LINE.match(source):
            # What stood above stays, blank, so that line numbers match what Jupyter shows.
            code = "\n" * found[1].count("\n") + source[found.end() :]
            book.cells.append(Cell(number, module_name(found[2]), code, order))
            question = 0
        elif found := _ANSWER_ID.fullmatch(str(_get(cell, "metadata", "nbgrader", "grade_id"))):
            question = latest = int(found[1])
            book.answers.extend(answers.answer_as_written(question, source, assignment))
        elif starts := _labelled_question(cell, source, question, answered, assignment):
            question = latest = starts
            book.answers.extend(answers.read_answers(source, assignment))
        elif _get(cell, "metadata", "cardlab", "printed") == answers.fingerprint(source):
            question = 0
        elif is_code and source.startswith("%%warmup"):
            continue
        elif is_code and not (question and _is_prose(cell, source)):
            book.cells.append(Cell(number, None, source, order))
            book.experiment.append(Evidence(latest + 1, source, _outputs(cell)))
        elif any(
            line.strip() and answers.is_printed(line, assignment) for line in source.split("\n")
        ):
            question = 0
            loose.append(source)
        elif _OUR_CELL_ID.fullmatch(str(cell.get("id"))):  # Another release's lesson.
            question = 0
        elif question:
            book.answers.extend(answers.answer_as_written(question, source, assignment))
        else:
            loose.append(source)
        answered.update(number for number, _ in book.answers[-len(assignment.questions) - 1 :])
    book.answers.extend(answers.read_answers("\n\n".join(loose), assignment))
    has_run = latest and any(each.outputs for each in book.experiment)
    return book if has_run else book._replace(experiment=[])


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return unix_lines("".join(line for line in lines if isinstance(line, str)))


def _labelled_question(
    cell: Any, source: str, current: int, answered: set[int], assignment: Assignment
) -> int | None:
    first_line = source.lstrip().partition("\n")[0]
    number = answers.starts_another_answer(first_line, current, answered, assignment)
    if number is not None and cell.get("cell_type") == "code" and not _is_prose(cell, source):
        return None
    return number


def _is_prose(cell: Any, source: str) -> bool:
    """A new cell is a code cell, and students type their answers there too."""
    if isinstance(tree := syntax.parse(source), SyntaxError):
        return not _CODE.match(source)
    if all(map(syntax.is_docstring, tree.body)):
        return True
    # Words such as "it is random" happen to be Python, but they do nothing and show nothing.
    acts = any(
        isinstance(node, ast.Call | ast.Attribute | ast.Subscript) for node in ast.walk(tree)
    )
    return all(isinstance(node, ast.Expr) for node in tree.body) and not acts and not _outputs(cell)


def _take_pictures(cell: Any, number: int, source: str, pictures: dict[str, bytes]) -> str:
    """Returns the text, with a name in place of each picture that was written out in it."""

    def keep(kind: str, encoded: str) -> str:
        name = f"cell-{number}-picture-{len(pictures) + 1}.{kind}"
        with suppress(ValueError):
            pictures[name] = base64.b64decode(encoded)
        return name

    attachments = cell.get("attachments")
    for attached in attachments.values() if isinstance(attachments, dict) else ():
        for kind in _PICTURE_KINDS:
            if encoded := _text(_get(attached, f"image/{kind}")):
                keep(kind, encoded)
    return _INLINE_PICTURE.sub(lambda found: keep(found[1], found[2]), source)


def cells_fingerprint(sources: Iterable[str]) -> int:
    return zlib.crc32("\0".join(filter(None, sources)).encode("utf-8", "replace"))


def is_as_handed_out(data: bytes) -> bool:
    """Running a notebook does not change it in this sense."""
    try:
        book = json.loads(data)
        sources = [_text(cell["source"]) for cell in book["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
    return bool(_get(book, "metadata", "cardlab", "handed_out") == cells_fingerprint(sources))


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
