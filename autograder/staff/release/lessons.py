"""Reads an assignment's lesson/ folder into blocks, which each edition lays out in its own way.

docs/extending.md describes what a lesson's Markdown may hold.
"""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound

from autograder.assignment.catalogue import filled_in
from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import Assignment
from autograder.assignment.lessons import lesson_names
from autograder.common import syntax
from autograder.common.errors import UsageError, where_raised
from autograder.common.text_files import read_text
from autograder.staff.cases import template_values

Route = Literal["files", "notebook", "browser"]
# What an assignment gets where its own lesson/ folder has no file of that name.
DEFAULTS = Path(__file__).parent / "templates" / "lesson"
_SLOTS = ("work", "warm-up", "question", "lessons", "play")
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
    """Code for the notebook and the browser, which works on the student's own."""

    code: str


class Slot(NamedTuple):
    """A place for something to fill in: "work", "warm-up", "tests", "question" or "play"."""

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


def lesson_files(assignment: Assignment, pattern: str) -> dict[str, Path]:
    """By their paths in a lesson folder: the assignment's own, and ours where it has none."""
    folders = (DEFAULTS, assignment.folder / "lesson")
    found = {p.relative_to(each).as_posix(): p for each in folders for p in each.glob(pattern)}
    return {name: path for name, path in sorted(found.items()) if path.is_file()}


@cache
def _templates(assignment: Assignment) -> Environment:
    loader = FileSystemLoader([assignment.folder / "lesson", DEFAULTS], "utf-8-sig")
    return Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )


def rendered(name: str, course: Course, route: Route, command: str = "", **more: Any) -> str:
    assignment, templates = course.assignment, _templates(course.assignment)
    values = template_values(assignment) | {"course": course, "route": route, "cardlab": command}
    values |= {"rules": course.rules, "package": assignment.package, "assignment": assignment}
    values["done"] = partial(_done_when, assignment)
    try:
        values |= vars(templates.get_template("phrases.md").make_module(values))
        return templates.get_template(name).render(values | more)
    except UsageError:
        raise
    except TemplateNotFound as error:
        where = where_raised(error, assignment.folder).partition(": TemplateNotFound")[0]
        raise UsageError(f"{where}: there is no file lesson/{error.name}.") from None
    except Exception as error:
        raise UsageError(where_raised(error, assignment.folder)) from None


def _done_when(assignment: Assignment, check: str) -> str:
    """For the end of a task's step: the title of the check with this id."""
    part, _, name = check.partition(".")
    path = assignment.folder / "checks" / f"test_{part}.py"
    body = syntax.body_of(read_text(path.read_bytes())) if path.is_file() else []
    for _, function in syntax.functions_of(body):
        if function.name == f"test_{name}":
            title = (ast.get_docstring(function) or name).partition("\n")[0]
            return f"*Done when this check is ok:* “{filled_in(assignment, title)}”."
    raise LookupError(f"there is no check {check}")


def lessons(course: Course, route: Route, command: str) -> dict[str, Lesson]:
    """The course's lessons. Each idea is taught once, in the first lesson that asks for it."""
    taught: set[str] = set()
    return {name: lesson(name, course, route, command, taught) for name in lesson_names(course)}


def lesson(name: str, course: Course, route: Route, command: str, taught: set[str]) -> Lesson:
    def teach(*ideas: str) -> str:
        new = [idea for idea in dict.fromkeys(ideas) if idea not in taught]
        texts = []
        for idea in new:
            if idea not in taught:  # One idea may teach another.
                taught.add(idea)
                if not lesson_files(course.assignment, f"ideas/{idea}.md"):
                    raise TemplateNotFound(f"ideas/{idea}.md")
                texts.append(rendered(f"ideas/{idea}.md", course, route, command, teach=teach))
        return "\n\n".join(texts)

    if path := lesson_files(course.assignment, f"{name}.md").get(f"{name}.md"):
        text = rendered(path.name, course, route, command, teach=teach)
    else:
        text = rendered("from-docstrings.md", course, route, command, **_docstrings(course, name))
    first, _, rest = text.strip().partition("\n")
    if not first.startswith("#"):
        raise UsageError(f"{path}, line 1: a lesson starts with its title, as in `# My title`.")
    blocks = list(blocks_of(rest, name, course.assignment))
    if name in course.points and Slot("work", name) not in blocks:
        blocks.append(Slot("work", name))
    return Lesson(first.lstrip("# "), blocks)


def _docstrings(course: Course, part: str) -> dict[str, Any]:
    tree, todos = ast.parse(course.starter(part)), course.assignment.parts[part].todos
    tasks = []
    for top in tree.body:
        owner = f"{top.name}." if isinstance(top, ast.ClassDef) else ""
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef) and node.name in todos:
                tasks.append((f"{owner}{node.name}", ast.get_docstring(node) or ""))
    title, _, about = (ast.get_docstring(tree) or part).partition("\n")
    return {"part": part, "title": title.rstrip("."), "about": about.strip(), "tasks": tasks}


def question_slots(course: Course, placed: list[Block]) -> list[Block]:
    """For the questions that have no place among these blocks."""
    slots = (Slot("question", str(number)) for number in course.questions)
    return [slot for slot in slots if slot not in placed]


def place_of(assignment: Assignment, name: str, text: str) -> str:
    """The file and line of some text in this lesson, or in one of the ideas."""
    first = text.strip().partition("\n")[0]
    paths = {**lesson_files(assignment, f"{name}.md"), **lesson_files(assignment, "ideas/*.md")}
    for path in paths.values():
        for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            if line.strip() == first:
                return f"{path}, line {number}"
    return str(assignment.folder / "lesson" / f"{name}.md")


def blocks_of(text: str, name: str, assignment: Assignment) -> Iterator[Block]:
    end = 0
    for found in [*_BLOCK.finditer(text), None]:
        if prose := text[end : found.start() if found else None].strip():
            yield Prose(re.sub(r"\n{3,}", "\n\n", prose))
        if found is None:
            return
        end = found.end()
        if found["word"]:
            slot = Slot(found["word"], found["argument"] or name)
            warm_up = f"warmups/{slot.name}.py"
            if slot.kind == "warm-up" and not lesson_files(assignment, warm_up):
                where = place_of(assignment, name, found[0])
                raise UsageError(f"{where}: there is no file lesson/{warm_up}.")
            if slot.kind in _SLOTS:
                yield slot
            elif close := get_close_matches(slot.kind, _SLOTS):
                raise UsageError(
                    f"{place_of(assignment, name, found[0])}: did you mean {close[0]}?"
                )
        elif found["kind"] == "activity":
            yield Activity(found["code"])
        else:
            why = re.sub(r"(?m)^> ", "", (found["why"] or "").strip())
            if bool(why) != (found["kind"] == "predict"):
                where = place_of(assignment, name, found["code"])
                raise UsageError(f"{where}: a `python predict` needs its output and a > quote.")
            yield Example(found["code"], found["output"] or "", why)


def contents(assignment: Assignment) -> dict[str, object]:
    """For each lesson, all that it would hold if no other came before it."""
    course = default_course(assignment)
    alone = {name: lesson(name, course, "files", "", set()) for name in lesson_names(course)}
    return {
        name: {"title": each.title, "sections": each.headings, "warm_ups": each.warm_ups}
        for name, each in alone.items()
    }


def lesson_code(assignment: Assignment) -> dict[str, object]:
    """What students may fairly have in common, since a lesson showed it."""
    blocks = (
        block
        for each in lessons(default_course(assignment), "files", "").values()
        for block in each.blocks
    )
    return {"examples": [block.code for block in blocks if isinstance(block, Example)]}


def lesson_data(assignment: Assignment, shown: dict[str, Lesson]) -> dict[str, bytes]:
    """The pictures and files that these lessons name, by their paths in a kit."""
    text = "\n".join(block[0] for each in shown.values() for block in each.blocks)
    found: dict[str, Path] = {}
    for pattern in ("pictures/*", "*.txt", "*.csv"):
        found |= lesson_files(assignment, pattern)
    for lesson_name, each in shown.items():
        prose = "\n".join(block.text for block in each.blocks if isinstance(block, Prose))
        for line, name in re.findall(r"(?m)^(.*!\[.*\]\(([^:)]+)\).*)$", prose):
            if name not in found:
                where = place_of(assignment, lesson_name, line)
                raise UsageError(
                    f"{where}: there is no picture {name}. Keep it in lesson/pictures/."
                )
    return {f"lessons/{name}": path.read_bytes() for name, path in found.items() if name in text}
