"""Reads the lessons in solutions/lesson/ into blocks, which each edition lays out in its own way.

docs/extending.md describes what a lesson's Markdown may hold.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.assignment.course import Course
from autograder.assignment.lessons import lesson_names
from autograder.common.errors import UsageError
from autograder.staff.cases.constants import constants
from autograder.staff.marks.questions import LESSON

Route = Literal["files", "notebook", "browser"]
TEMPLATES = Environment(
    loader=FileSystemLoader(LESSON),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_BLOCK = re.compile(
    r"^<!-- (?P<word>[\w-]+) ?(?P<argument>\w*) -->$"
    r"|^```python ?(?P<kind>\w*)\n(?P<code>(?s:.*?))^```$"
    r"(?:\s+```output\n(?P<output>(?s:.*?))^```$(?P<why>\s+(?:^> .*\n?)+)?)?",
    re.MULTILINE,
)


class Prose(NamedTuple):
    text: str


class Example(NamedTuple):
    code: str
    output: str
    explanation: str  # Only a "what will this print?" has one.


class Activity(NamedTuple):
    """Code for the notebook alone, which works on the student's own."""

    code: str


class Slot(NamedTuple):
    """A place for something to fill in: "work", "warm-up", "tests" or "question"."""

    kind: str
    name: str


Block = Prose | Example | Activity | Slot


class Lesson(NamedTuple):
    title: str
    blocks: list[Block]

    @property
    def headings(self) -> list[str]:
        prose = "\n".join(block.text for block in self.blocks if isinstance(block, Prose))
        return re.findall(r"(?m)^### (.+)$", prose)

    @property
    def warm_ups(self) -> list[str]:
        return [b.name for b in self.blocks if isinstance(b, Slot) and b.kind == "warm-up"]


def lessons(course: Course, route: Route, command: str) -> dict[str, Lesson]:
    """Each idea is taught once, in the first of the course's lessons that asks for it."""
    taught: set[str] = set()
    return {name: lesson(name, course, route, command, taught) for name in lesson_names(course)}


def lesson(name: str, course: Course, route: Route, command: str, taught: set[str]) -> Lesson:
    def teach(*ideas: str) -> str:
        texts = []
        for idea in (idea for idea in ideas if idea not in taught):
            taught.add(idea)
            texts.append(TEMPLATES.get_template(f"ideas/{idea}.md").render(values))
        return "\n\n".join(texts)

    if not (path := LESSON / f"{name}.md").is_file():
        raise UsageError(f"The part {name} has no lesson. Write it in {path}.")
    values = {"teach": teach, "course": course, "route": route, "cardlab": command, **constants()}
    values |= vars(TEMPLATES.get_template("phrases.md").make_module(values))
    first, _, text = TEMPLATES.get_template(path.name).render(values).strip().partition("\n")
    blocks = list(blocks_of(text, name))
    if name in course.points and Slot("work", name) not in blocks:
        blocks.append(Slot("work", name))
    return Lesson(first.lstrip("# "), blocks)


def blocks_of(text: str, name: str) -> Iterator[Block]:
    end = 0
    for found in [*_BLOCK.finditer(text), None]:
        if prose := text[end : found.start() if found else None].strip():
            yield Prose(re.sub(r"\n{3,}", "\n\n", prose))
        if found is None:
            return
        end = found.end()
        if found["word"]:
            yield Slot(found["word"], found["argument"] or name)
        elif found["kind"] == "activity":
            yield Activity(found["code"])
        else:
            why = re.sub(r"(?m)^> ", "", (found["why"] or "").strip())
            if bool(why) != (found["kind"] == "predict"):
                raise UsageError(
                    f"In {name}.md, a `python predict` needs its output and a > quote."
                )
            yield Example(found["code"], found["output"] or "", why)


@cache
def contents() -> dict[str, object]:
    """For each lesson, all that it would hold if no other came before it."""
    alone = {n: lesson(n, Course(), "files", "", set()) for n in lesson_names(Course())}
    return {
        name: {"title": each.title, "sections": each.headings, "warm_ups": each.warm_ups}
        for name, each in alone.items()
    }


def lesson_code() -> dict[str, object]:
    """What students may fairly have in common, since a lesson showed it."""
    blocks = (block for each in lessons(Course(), "files", "").values() for block in each.blocks)
    return {"examples": [block.code for block in blocks if isinstance(block, Example)]}


def lesson_data(shown: dict[str, Lesson]) -> dict[str, bytes]:
    """The pictures and files that these lessons name, by their paths in a kit."""
    text = "\n".join(block[0] for each in shown.values() for block in each.blocks)
    paths = [*sorted(LESSON.glob("pictures/*.svg")), *sorted(LESSON.glob("*.txt"))]
    names = (path.relative_to(LESSON).as_posix() for path in paths)
    return {f"lessons/{name}": (LESSON / name).read_bytes() for name in names if name in text}
