"""What a student starts from: starters, notebooks, the handout and answers.md."""

import ast
import re

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.assignment.course import Course
from autograder.assignment.parts import PARTS
from autograder.assignment.resources import CARDS, given_modules, our_module
from autograder.source.edits import context
from autograder.staff.marks.questions import GUIDE, LESSON, questions
from autograder.staff.release.markers import solved, starter_of
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from autograder.submission.answers import PLACEHOLDER, fingerprint

_TEMPLATES = Environment(
    loader=FileSystemLoader(LESSON / "kit"), undefined=StrictUndefined, trim_blocks=True
)


def starter(part: str) -> str:
    return starter_of(our_module(part), f"solutions/blackjack/{part}.py")


def starter_files(course: Course, in_kit: bool) -> dict[str, bytes]:
    command = "python -m autograder" if in_kit else "cardlab"
    modules = {name: solved(source) for name, source in given_modules(course.provided).items()}
    modules |= {part: starter(part) for part in course.assigned}
    texts = {f"blackjack/{name}.py": source for name, source in modules.items()}
    texts["blackjack/blackjack.py"] = (LESSON / "kit/blackjack.py").read_text("utf-8")
    texts["cards.txt"] = CARDS.read_text(encoding="utf-8")
    values = {"course": course, "parts": PARTS, "questions": questions(), "cardlab": command}
    for name in ("README.md", "pytest.ini", *["answers.md"] * bool(course.questions)):
        text = _TEMPLATES.get_template(name).render(values, in_kit=in_kit, blank=PLACEHOLDER)
        texts[name] = text.rstrip() + "\n"
    books = notebooks(course, command, starter, lambda _: PLACEHOLDER)
    files = {name: text.encode() for name, text in texts.items()}
    return files | {name: notebook_bytes(book) for name, book in books.items()}


def printed_matter() -> dict[str, object]:
    """What is needed to tell a student's words from those that we handed out."""
    texts = [path.read_text("utf-8") for path in LESSON.glob("*.md") if path != GUIDE]
    texts += [(LESSON / "kit/answers.md").read_text("utf-8")]
    prose = re.sub(r"(?ms)^```python.*?^```", "", "\n".join(texts))
    lines = [*prose.split("\n"), *(question.text for question in questions().values())]
    return {
        "asked": {number: [each.title, each.text] for number, each in questions().items()},
        "printed": sorted({fingerprint(line) for line in lines if len(line) > 10} - {0}),
    }


def given_lines() -> dict[str, object]:
    """For each part, fingerprints of the lines that come with its starter."""
    found: dict[str, object] = {}
    for part in PARTS:
        lines, tree = starter(part).split("\n"), ast.parse(starter(part))
        scopes = [""] * len(lines)
        for node in ast.walk(tree):  # Outer ones come first, and inner ones overwrite them.
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = min(each.lineno for each in (node, *node.decorator_list))
                for number in range(first - 1, node.end_lineno or first):
                    scopes[number] = node.name
        code = {n.lineno - 1 for n in ast.walk(tree) if isinstance(n, ast.stmt | ast.expr)}
        given = (n for n in code if "NotImplementedError" not in lines[n])
        found[part] = sorted({context.fingerprint(scopes[n], lines[n]) for n in given})
    return found
