"""The reference version of a part, made to stand in for a student's broken one.

Their later parts may use helpers that they added to it, so those are carried over.
"""

import ast
import re
from functools import cache, lru_cache
from typing import Any

from autograder.assignment.course import Course
from autograder.assignment.folder import Assignment
from autograder.common import syntax
from autograder.common.text_files import read_toml

_MOST_REPAIRS = 5


def stand_in(course: Course, part: str, source: str) -> dict[str, str]:
    """The modules that replace this one."""
    return _stand_in(course.assignment, course.texts_table, part, source)


@lru_cache(maxsize=16)
def _stand_in(assignment: Assignment, texts: str, part: str, source: str) -> dict[str, str]:
    ours, starter = (assignment.table(texts)[kind][part] for kind in ("solved", "starters"))
    source = _salvaged(source)
    theirs = [node for node in syntax.body_of(source) if not syntax.is_too_deep(node)]
    hidden = _names_of_ours_alone(ours, starter, source)
    reference = ast.parse(_renamed(ours, hidden))
    adapters = {
        name: _renamed(each["method"], hidden)
        for name, each in _adapters(assignment).items()
        if name in assignment.parts[part].defines
    }
    if not _graft(reference.body, theirs, adapters):
        return {part: _renamed(ours, hidden)}
    return {part: ast.unparse(reference)} | ({f"_own_{part}": source} if adapters else {})


@cache
def _adapters(assignment: Assignment) -> dict[str, Any]:
    """By class: what to put in place of an added method that uses the student's own fields."""
    path = assignment.folder / "cases" / "stand_ins.toml"
    return read_toml(path) if path.is_file() else {}


def _names_of_ours_alone(ours: str, handed_out: str, source: str) -> set[str]:
    """Code that used one would work only for as long as the student's own part was broken."""
    defined = set()
    for node in ast.walk(ast.parse(ours)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            defined.add(node.attr)
        elif isinstance(node, ast.Module | ast.ClassDef):
            defined.update(name for each in node.body for name in syntax.bound_names(each))
    promised = {word for word in re.findall(r"\w+", handed_out) if not word.startswith("_")}
    written = _names_in(source) | _names_in(handed_out)
    return {name for name in defined - promised - written if not name.endswith("__")}


def _names_in(source: str) -> set[str]:
    nodes = [node for top in syntax.body_of(source) for node in ast.walk(top)]
    return {str(getattr(node, field, "")) for node in nodes for field in ("id", "attr", "name")}


def _renamed(source: str, names: set[str]) -> str:
    return re.sub(
        r"\w+", lambda word: f"{word[0]}_of_ours" if word[0] in names else word[0], source
    )


def _salvaged(source: str) -> str:
    """Without the functions that hold syntax errors."""
    for _ in range(_MOST_REPAIRS):
        error, lines = syntax.parse(source), source.split("\n")
        if not isinstance(error, SyntaxError) or not 0 < (error.lineno or 0) <= len(lines):
            break
        wrong = (error.lineno or 0) - 1
        starts = (n for n in range(wrong, -1, -1) if lines[n].lstrip().startswith("def "))
        first = next(starts, wrong)
        margin = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
        ends = (n for n in range(wrong + 1, len(lines)) if _starts_anew(lines[n], margin))
        lines[first : next(ends, len(lines))] = [f"{margin}def __lost__(): pass"]
        source = "\n".join(lines)
    return source


def _starts_anew(line: str, margin: str) -> bool:
    return bool(re.match(rf"[ \t]{{0,{len(margin)}}}[\w@]", line))


def _graft(ours: list[ast.stmt], theirs: list[ast.stmt], adapters: dict[str, str]) -> bool:
    defined = {name: node for node in ours for name in syntax.bound_names(node)}
    taken = {*defined, *(name for node in ours for name in _imported(node))}
    grafted = False
    for node in theirs:
        twin = defined.get(node.name) if isinstance(node, ast.ClassDef) else None
        names = syntax.bound_names(node) or _imported(node)
        if isinstance(node, ast.ClassDef) and isinstance(twin, ast.ClassDef):
            extras = _extra_methods(twin, node, adapters.get(node.name, ""))
            twin.body += extras
            grafted |= bool(extras)
        elif names and taken.isdisjoint(names) and getattr(node, "module", "") != "__future__":
            ours.append(node)
            grafted = True
    return grafted


def _imported(node: ast.stmt) -> list[str]:
    aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
    return [alias.asname or alias.name for alias in aliases if alias.name != "*"]


def _extra_methods(ours: ast.ClassDef, theirs: ast.ClassDef, adapter: str) -> list[ast.stmt]:
    known = {name for member in ours.body for name in syntax.bound_names(member)}
    methods = {m.name: m for m in theirs.body if isinstance(m, ast.FunctionDef)}
    extras: list[ast.stmt] = []
    for name, method in methods.items():
        if name in known or name.endswith("__"):
            continue
        if adapter and not _fields_used(method) <= {*methods}:
            text = adapter
            if any(getattr(mark, "id", "") == "property" for mark in method.decorator_list):
                text = "@property\n" + text.replace("NAME(*arguments, **options)", "NAME")
            extras += ast.parse(text.replace("NAME", name)).body
        else:
            extras.append(method)
    return extras


def _fields_used(method: ast.FunctionDef) -> set[str]:
    attributes = (node for node in ast.walk(method) if isinstance(node, ast.Attribute))
    return {node.attr for node in attributes if getattr(node.value, "id", "") == "self"}
