"""Takes the part cells and written answers out of a notebook, without a kernel."""

import json
import re
from typing import Any, NamedTuple

from autograder.common.text_files import decode, unix_lines
from autograder.submission.answers import answer_text

_PART_LINE = re.compile(r"\A(\s*)%%\s*part[ \t]+([\w.]+)[^\n]*")
_ANSWER_LABEL = re.compile(r"\s*\**Answer (\d)\b[.:]?\**")
_ANSWER_ID = re.compile(r"answer[-_](\d)")


class Cell(NamedTuple):
    number: int
    module: str | None  # None for a code cell without a %%part line.
    source: str


def module_name(written: str) -> str:
    return written.lower().removesuffix(".py")


def read_notebook(data: bytes) -> tuple[list[Cell], dict[int, str]]:
    """Raises ValueError if this is no notebook. A cell's type and metadata do not matter."""
    try:
        cells = json.loads(decode(data).text)["cells"]
    except (ValueError, LookupError, TypeError, RecursionError):
        cells = None
    if not isinstance(cells, list):
        raise ValueError("is damaged, or is not a notebook")
    code, answers = [], {}
    for number, cell in enumerate(cells, 1):
        source = _source(cell)
        if found := _PART_LINE.match(source):
            # The magic's line stays, blank, so that line numbers match what Jupyter shows.
            code.append(Cell(number, module_name(found[2]), found[1] + source[found.end() :]))
        elif question := _question(cell, source):
            if text := answer_text(_ANSWER_LABEL.sub("", source, count=1)):
                answers[question] = text
        elif source and cell.get("cell_type") == "code":
            code.append(Cell(number, None, source))
    return code, answers


def _source(cell: Any) -> str:
    source = cell.get("source") if isinstance(cell, dict) else None
    lines = source if isinstance(source, list) else [source]
    return unix_lines("".join(line for line in lines if isinstance(line, str)))


def _question(cell: Any, source: str) -> int | None:
    try:
        found = _ANSWER_ID.fullmatch(cell["metadata"]["nbgrader"]["grade_id"])
    except (LookupError, TypeError):
        found = None
    found = found or _ANSWER_LABEL.match(source)
    return int(found[1]) if found else None
