"""The written questions, read from the marking guide that is their single source."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.common.text_files import read_text

_USUAL_POINTS = 5
_HEADING = re.compile(
    r"## *(?P<number>[1-9]\d?)[.)]? +(?P<title>.+?)"
    r"(?: *\((?P<points>\d+(?:\.\d+)?) (?:point|mark)s?\))?",
    re.IGNORECASE,
)


class GuideEntry(NamedTuple):
    title: str
    text: str
    points: float
    model_answer: str
    marks: str


def guide_path(assignment: Assignment) -> Path:
    return assignment.folder / "lesson" / "questions.md"


@cache
def guide(assignment: Assignment) -> dict[int, GuideEntry]:
    path, found = guide_path(assignment), dict[int, GuideEntry]()
    if not path.is_file():
        return found
    text = read_text(path.read_bytes())
    for section in re.finditer(r"(?ms)^(##(?!#)[^\n]*)\n?(.*?)(?=^##(?!#)|\Z)", text):
        where = f"{path}, line {text.count(chr(10), 0, section.start()) + 1}"
        heading = _HEADING.fullmatch(section[1].strip())
        if heading is None:
            raise UsageError(f'{where}: write a question\'s heading like "## 1. Title (5 points)".')
        number, points = int(heading["number"]), float(heading["points"] or _USUAL_POINTS)
        if number in found:
            raise UsageError(f"{where}: there are two questions with the number {number}.")
        asked, *rest = re.split(r"(?mi)^### *(Model answer|Marks) *$", section[2])
        question = " ".join(line.lstrip(">").strip() for line in asked.split("\n")).strip()
        if not question or "###" in asked:
            raise UsageError(
                f"{where}: below this heading come the question, and then at most "
                '"### Model answer" and "### Marks".'
            )
        named = {
            name.lower(): body.strip() for name, body in zip(rest[::2], rest[1::2], strict=True)
        }
        answer, marks = named.get("model answer", ""), named.get("marks", "")
        whole = int(points) if points.is_integer() else points
        found[number] = GuideEntry(heading["title"], question, whole, answer, marks)
    if not found and re.search(r"(?m)^>", text):
        raise UsageError(f'{path}, line 1: each question needs a heading like "## 1. Title".')
    return dict(sorted(found.items()))
