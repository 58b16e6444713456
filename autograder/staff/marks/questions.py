"""The written questions, read from the marking guide that is their single source."""

import re
from functools import cache
from typing import NamedTuple

from autograder.assignment.resources import SOLUTIONS

LESSON = SOLUTIONS / "lesson"
GUIDE = LESSON / "questions.md"
_SECTION = re.compile(
    r"^## (\d)\. (.+?)\n+> (.+?)\n+### Model answer\n+(.+?)\n+### Marks\n+(.+?)(?=\n## |\Z)",
    re.MULTILINE | re.DOTALL,
)


class Question(NamedTuple):
    title: str
    text: str
    model_answer: str
    marks: str


@cache
def questions() -> dict[int, Question]:
    found = _SECTION.findall(GUIDE.read_text(encoding="utf-8"))
    return {int(number): Question(*fields) for number, *fields in found}
