"""Fingerprints of the lines that we hand out. `grade` needs these, so nbformat is not imported."""

import ast
import re

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.common.text_files import read_toml
from autograder.source import facts
from autograder.staff.release.exercises import warm_up_stubs
from autograder.staff.release.lessons import Prose, lesson_files, lessons
from autograder.submission.answers import fingerprint


def printed_lines(assignment: Assignment) -> list[int]:
    """Fingerprints that tell the lines which we handed out from a student's own words."""
    texts = [question.text for question in assignment.questions.values()]
    for name in ("lab.md", "experiment.md", "kit/answers.md"):
        texts += [path.read_text("utf-8-sig") for path in lesson_files(assignment, name).values()]
    for route in ("files", "notebook"):
        for each in lessons(default_course(assignment), route, "").values():
            texts.append(each.title)
            texts += [block.text for block in each.blocks if isinstance(block, Prose)]
    prose = re.sub(r"(?ms)^```python.*?^```", "", "\n".join(texts))
    printed = {fingerprint(line) for line in prose.split("\n") if len(line) > 10}
    for path in lesson_files(assignment, "earlier_lines.toml").values():
        printed.update(read_toml(path)["printed"])
    return sorted(printed - {0})


def given_lines(assignment: Assignment) -> dict[str, object]:
    """For each part and warm-up, fingerprints of the right lines that come with its starter."""
    found: dict[str, object] = {}
    starters = {name: default_course(assignment).starter(name) for name in assignment.parts}
    for part, source in (starters | warm_up_stubs(assignment)).items():
        lines, tree = source.split("\n"), ast.parse(source)
        scopes = [""] * len(lines)
        for node in ast.walk(tree):  # Outer ones come first, and inner ones overwrite them.
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = min(each.lineno for each in (node, *node.decorator_list))
                for number in range(first - 1, node.end_lineno or first):
                    scopes[number] = node.name
        code = {n.lineno - 1 for n in ast.walk(tree) if isinstance(n, ast.stmt | ast.expr)}
        given = (n for n in code if "NotImplementedError" not in lines[n])
        found[part] = sorted({facts.fingerprint(scopes[n], lines[n]) for n in given})
    return found
