"""Questions about a module's syntax tree."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from autograder.common.syntax import (
    all_statements,
    body_of,
    bound_names,
    is_docstring,
    parse,
    text_of,
)

_PRINTERS = {"print", "pprint", "write", "debug", "info", "warning", "log"}
# Methods of Python's own containers that change their object, and give back None.
CHANGES_IN_PLACE = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "shuffle")
_DYNAMIC_IMPORTS = {"import_module", "__import__"}


@lru_cache(maxsize=48)
def imported_names(source: str) -> set[str]:
    """Every word that could name a module which this source imports."""
    tree = parse(source)
    if isinstance(tree, SyntaxError):  # There is no tree to ask.
        return set(re.findall(r"\w+", source))
    found: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            found.append(node.name)
        elif isinstance(node, ast.ImportFrom):
            found.append(node.module or "")
        elif called_name(node) in _DYNAMIC_IMPORTS:
            found += [str(each.value) for each in ast.walk(tree) if isinstance(each, ast.Constant)]
    return {word for name in found for word in name.split(".")}


def called_name(node: ast.AST | None) -> str:
    """The `f` of `f(x)` or `a.f(x)`. Empty for anything but a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", getattr(function, "attr", ""))


def statements_around(source: str, line: int) -> list[ast.stmt]:
    """The statements that hold this line, outermost first."""
    tops = [top for top in body_of(source) if _spans(top, line)]
    return [node for node in all_statements(tops) if _spans(node, line)]


def calls_on_line(source: str, line: int) -> set[str]:
    nodes = (node for each in statements_around(source, line)[-1:] for node in ast.walk(each))
    return {called_name(n) for n in nodes if isinstance(n, ast.Call) and _spans(n, line)}


def reachable(sources: dict[str, str], entries: Iterable[str]) -> Iterator[tuple[str, ast.stmt]]:
    """The top-level definitions that these names lead to, with their modules."""
    defined: dict[str, list[tuple[str, ast.stmt]]] = {}
    renamed: dict[str, str] = {}
    for module, source in sources.items():
        for node in body_of(source):
            for name in bound_names(node):
                defined.setdefault(name, []).append((module, node))
            if isinstance(node, ast.ImportFrom):
                renamed |= {alias.asname: alias.name for alias in node.names if alias.asname}
    waiting = list(entries)
    while waiting:
        name = waiting.pop()
        for module, node in defined.pop(renamed.get(name, name), ()):
            yield module, node
            if defined:
                waiting += _names_used(node)


def _names_used(node: ast.AST) -> list[str]:
    used: list[str] = []
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            used.append(inner.id)
        elif isinstance(inner, ast.Attribute):
            used.append(inner.attr)
    return used


def enclosing_loop(source: str, line: int) -> ast.stmt | None:
    """The outermost `while` around this line; failing that, the outermost `for`."""
    around = statements_around(source, line)
    return next((n for kind in (ast.While, ast.For) for n in around if isinstance(n, kind)), None)


@lru_cache(maxsize=48)
def names_by_line(source: str) -> dict[int, list[str]]:
    """The names that each line reads, such as `node.below`. A method call reads its object."""
    found: dict[int, dict[str, None]] = {}

    def visit(node: ast.AST, is_called: bool = False) -> None:
        if isinstance(node, ast.Attribute | ast.Name) and (name := dotted_name(node)):
            is_target = not isinstance(node.ctx, ast.Load)
            if isinstance(node, ast.Attribute) and (is_called or is_target):
                name = name.rpartition(".")[0]
            if name != "self" and not (is_target and isinstance(node, ast.Name)):
                found.setdefault(node.lineno, {})[name] = None
            return
        if isinstance(node, ast.AugAssign) and (name := dotted_name(node.target)):
            found.setdefault(node.lineno, {})[name] = None
        for child in ast.iter_child_nodes(node):
            visit(child, isinstance(node, ast.Call) and child is node.func)

    with suppress(RecursionError):
        for statement in body_of(source):
            visit(statement)
    return {line: list(names)[:8] for line, names in found.items()}


@lru_cache(maxsize=48)
def for_loops(source: str) -> dict[int, tuple[int, int, str]]:
    """For each `for` line: its body's first and last line, and what it loops over.

    That is left empty if working it out again could change anything.
    """
    found = {}
    for loop in all_statements(body_of(source)):
        if isinstance(loop, ast.For) and loop.body[0].lineno > (loop.iter.end_lineno or 0):
            over = loop.iter
            if isinstance(over, ast.Call) and called_name(over) == "enumerate" and over.args:
                over = over.args[0]
            calls = {called_name(node) for node in ast.walk(over) if isinstance(node, ast.Call)}
            text = text_of(over) if calls <= {"range", "len"} else ""
            found[loop.lineno] = loop.body[0].lineno, loop.body[-1].end_lineno or 0, text
    return found


@lru_cache(maxsize=48)
def catch_all_handlers(source: str) -> list[tuple[int, int]]:
    """The first and last line of each `except` that catches every kind of error."""
    return [
        (handler.lineno, handler.end_lineno or handler.lineno)
        for node in all_statements(body_of(source))
        for handler in getattr(node, "handlers", ())
        if handler.type is None or dotted_name(handler.type) in ("Exception", "BaseException")
    ]


def dotted_name(node: ast.AST) -> str:
    """`a.b.c` as text. Empty for any other expression."""
    if isinstance(node, ast.Attribute):
        return f"{start}.{node.attr}" if (start := dotted_name(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def follows_work(source: str, line: int) -> bool:
    """Is there code above this statement in its function, other than prints and a docstring?"""
    *_, outer, inner = [None, None, *statements_around(source, line)]
    if not isinstance(outer, ast.FunctionDef) or inner not in outer.body:
        return False
    above = outer.body[: outer.body.index(inner)]
    return not all(is_docstring(node) or _only_prints(node) for node in above)


def is_in_print(source: str, line: int) -> bool:
    """Is this line part of a call that prints or logs, or of a loop that does nothing else?"""
    return any(map(_only_prints, statements_around(source, line)))


def _only_prints(node: ast.stmt) -> bool:
    if isinstance(node, ast.For):
        return all(map(_only_prints, node.body))
    return isinstance(node, ast.Expr) and called_name(node.value) in _PRINTERS


def _spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)
