"""The reference version of a part, made to stand in for a student's broken one.

Their later parts may use helpers that they added to it, so those are carried over.
"""

import ast
import re
from functools import lru_cache

from autograder.assignment.resources import our_module
from autograder.assignment.starters import starter
from autograder.common import syntax

_OWN_STACK = "_own_stack"
_MOST_REPAIRS = 5
# A helper that uses the student's own fields cannot work on ours. It is run on a stack of
# theirs that holds the same items, and any change is copied back.
_ON_THEIR_STACK = f"""
def NAME(self, *arguments, **options):
    from itertools import islice
    from blackjack.{_OWN_STACK} import Stack as Theirs

    items, node, twin = [], self._top, Theirs()
    while node is not None:
        items.append(node.item)
        node = node.below
    for item in reversed(items):
        twin.push(item)
    before = list(islice(twin, 6000))
    result = twin.NAME(*arguments, **options)
    if (after := list(islice(twin, 6000))) != before:
        self._top, self._size = None, len(after)
        for item in reversed(after):
            self._top = _Node(item, self._top)
    return result
"""


@lru_cache(maxsize=16)
def stand_in(part: str, source: str) -> dict[str, str]:
    """The modules that replace this one."""
    source = _salvaged(source)
    theirs = [node for node in syntax.body_of(source) if not syntax.is_too_deep(node)]
    hidden = _names_of_ours_alone(part, source)
    reference = ast.parse(_renamed(our_module(part), hidden))
    if not _graft(reference.body, theirs, hidden):
        return {part: _renamed(our_module(part), hidden)}
    return {part: ast.unparse(reference)} | ({_OWN_STACK: source} if part == "stack" else {})


def _names_of_ours_alone(part: str, source: str) -> set[str]:
    """Code that used one would work only for as long as the student's own part was broken."""
    defined = set()
    for node in ast.walk(ast.parse(our_module(part))):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            defined.add(node.attr)
        elif isinstance(node, ast.Module | ast.ClassDef):
            defined.update(name for each in node.body for name in syntax.bound_names(each))
    handed_out = starter(part)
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


def _graft(ours: list[ast.stmt], theirs: list[ast.stmt], hidden: set[str]) -> bool:
    defined = {name: node for node in ours for name in syntax.bound_names(node)}
    taken = {*defined, *(name for node in ours for name in _imported(node))}
    grafted = False
    for node in theirs:
        twin = defined.get(node.name) if isinstance(node, ast.ClassDef) else None
        names = syntax.bound_names(node) or _imported(node)
        if isinstance(node, ast.ClassDef) and isinstance(twin, ast.ClassDef):
            extras = _extra_methods(twin, node, hidden)
            twin.body += extras
            grafted |= bool(extras)
        elif names and taken.isdisjoint(names) and getattr(node, "module", "") != "__future__":
            ours.append(node)
            grafted = True
    return grafted


def _imported(node: ast.stmt) -> list[str]:
    aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
    return [alias.asname or alias.name for alias in aliases if alias.name != "*"]


def _extra_methods(ours: ast.ClassDef, theirs: ast.ClassDef, hidden: set[str]) -> list[ast.stmt]:
    known = {name for member in ours.body for name in syntax.bound_names(member)}
    methods = {m.name: m for m in theirs.body if isinstance(m, ast.FunctionDef)}
    extras: list[ast.stmt] = []
    for name, method in methods.items():
        if name in known or name.endswith("__"):
            continue
        if ours.name == "Stack" and not _fields_used(method) <= {*methods}:
            text = _renamed(_ON_THEIR_STACK, hidden)
            if any(getattr(mark, "id", "") == "property" for mark in method.decorator_list):
                text = "@property" + text.replace("NAME(*arguments, **options)", "NAME")
            extras += ast.parse(text.replace("NAME", name)).body
        else:
            extras.append(method)
    return extras


def _fields_used(method: ast.FunctionDef) -> set[str]:
    attributes = (node for node in ast.walk(method) if isinstance(node, ast.Attribute))
    return {node.attr for node in attributes if getattr(node.value, "id", "") == "self"}
