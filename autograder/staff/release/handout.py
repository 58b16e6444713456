"""What a student starts from: starters, lessons, notebooks, the handout and answers.md."""

import ast
import re
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.parts import PARTS
from autograder.assignment.resources import CARDS, given_modules
from autograder.assignment.starters import solved, starter
from autograder.common.text_files import read_toml
from autograder.source.edits import context
from autograder.staff.marks.questions import LESSON, questions
from autograder.staff.release.exercises import warm_up_stubs
from autograder.staff.release.lesson_files import lesson_files
from autograder.staff.release.lessons import TEMPLATES, Prose, lesson_data, lessons
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from autograder.student.handed_out import exercise_files, given_files
from autograder.submission.answers import PLACEHOLDER, fingerprint

_USED_BY = {"notation": "reader", "riffle": "deck"}


def handed_out(course: Course) -> dict[str, str]:
    """The given modules that this course has a use for, with no word of any other part."""
    modules = {
        name: solved(source)
        for name, source in given_modules(course.provided).items()
        if name not in _USED_BY or course.includes(_USED_BY[name])
    }
    absent = "|".join(n for n in (*PARTS, *_USED_BY) if n not in {*modules, *course.points})
    return modules | {"__init__": re.sub(rf' +"\w+": "({absent})",\n', "", modules["__init__"])}


def starter_files(course: Course, in_kit: bool) -> dict[str, bytes]:
    command = "python -m autograder" if in_kit else "cardlab"
    texts = {f"blackjack/{name}.py": source for name, source in handed_out(course).items()}
    texts |= exercise_files(course)
    texts["blackjack/blackjack.py"] = given_files(course)["blackjack/blackjack.py"]
    texts["cards.txt"] = CARDS.read_text(encoding="utf-8")
    shown = lessons(course, "files", command)
    texts |= lesson_files(shown, course, command)
    values = {"course": course, "parts": PARTS, "questions": questions(), "cardlab": command}
    for name in ("README.md", "pytest.ini", *["answers.md"] * bool(course.questions)):
        template = TEMPLATES.get_template(f"kit/{name}")
        text = template.render(values, in_kit=in_kit, blank=PLACEHOLDER, lessons=shown)
        texts[name] = text.rstrip() + "\n"
    books = notebooks(course, command, lambda part: starter(part, course), lambda _: PLACEHOLDER)
    files = {name: text.encode() for name, text in texts.items()} | lesson_data(shown)
    return files | {name: notebook_bytes(book) for name, book in books.items()}


def printed_matter() -> dict[str, object]:
    """What is needed to tell a student's words from those that we handed out."""
    texts = [
        (LESSON / name).read_text("utf-8") for name in ("lab.md", "experiment.md", "kit/answers.md")
    ]
    for route in ("files", "notebook"):
        for each in lessons(Course(), route, "").values():
            texts += [
                each.title,
                *(block.text for block in each.blocks if isinstance(block, Prose)),
            ]
    prose = re.sub(r"(?ms)^```python.*?^```", "", "\n".join(texts))
    lines = [*prose.split("\n"), *(question.text for question in questions().values())]
    printed = {fingerprint(line) for line in lines if len(line) > 10}
    printed |= {*read_toml(Path(__file__).with_name("earlier_lines.toml"))["printed"]}
    return {
        "asked": {number: [each.title, each.text] for number, each in questions().items()},
        "printed": sorted(printed - {0}),
    }


def given_lines() -> dict[str, object]:
    """For each part and warm-up, fingerprints of the right lines that come with its starter."""
    found: dict[str, object] = {}
    for part, source in ({name: starter(name) for name in PARTS} | warm_up_stubs()).items():
        lines, tree = source.split("\n"), ast.parse(source)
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
