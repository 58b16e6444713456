"""Reading student source without running it: parsing, and questions about its tree."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache

from autograder.parts import Part

Function = ast.FunctionDef | ast.AsyncFunctionDef
_PRINTERS = {"print", "pprint", "write", "debug", "info", "warning", "log"}
TOO_COMPLEX = (MemoryError, RecursionError, ValueError, OverflowError)


@lru_cache(maxsize=48)
def parse(source: str) -> ast.Module | SyntaxError:
    """The tree is shared between callers: do not change it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        return error.with_traceback(None)
    except TOO_COMPLEX:
        return SyntaxError("this is not Python source, or is nested too deeply")


def body_of(source: str) -> list[ast.stmt]:
    tree = parse(source)
    return [] if isinstance(tree, SyntaxError) else tree.body


def bound_names(node: ast.stmt) -> list[str]:
    """The names that a definition or an assignment gives a value to."""
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = (name for target in targets for name in ast.walk(target))
        return [n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return []


@lru_cache(maxsize=48)
def is_started(part: Part, source: str) -> bool:
    """False for an empty file, and for one whose TODOs are all still waiting."""
    tree = parse(source)
    if isinstance(tree, SyntaxError):
        return True
    classes = [n for n in tree.body if isinstance(n, ast.ClassDef) and n.name in part.defines]
    members = [*tree.body, *(member for cls in classes for member in cls.body)]
    todos = {name: node for node in members for name in bound_names(node) if name in part.todos}
    if len(todos) < len(part.todos):
        return not all(map(_does_nothing, tree.body))
    return not all(
        isinstance(node, Function) and all(map(_does_nothing, node.body)) for node in todos.values()
    )


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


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


def enclosing_loop(source: str, line: int) -> int:
    """The line of the outermost `while` around this one; failing that, of a `for`; or itself."""
    nodes = [node for top in body_of(source) if _spans(top, line) for node in ast.walk(top)]
    for kind in (ast.While, ast.For):
        for node in nodes:
            if isinstance(node, kind) and _spans(node, line):
                return node.lineno
    return line


def uncalled_in_condition(source: str, methods: set[str]) -> int | None:
    """The first line whose condition names one of these methods without calling it."""
    nodes = (node for top in body_of(source) for node in ast.walk(top))
    tests = [node.test for node in nodes if isinstance(node, ast.If | ast.While | ast.IfExp)]
    for test in tests:
        if isinstance(test, ast.Attribute) and test.attr in methods:
            return test.lineno
        if isinstance(test, ast.BoolOp | ast.UnaryOp):
            tests += test.values if isinstance(test, ast.BoolOp) else [test.operand]
    return None


def is_in_print(source: str, line: int) -> bool:
    """Is this line part of a call that prints or logs, or of a loop that does nothing else?"""
    nodes = (node for top in body_of(source) if _spans(top, line) for node in ast.walk(top))
    return any(isinstance(n, ast.stmt) and _spans(n, line) and _only_prints(n) for n in nodes)


def _only_prints(node: ast.stmt) -> bool:
    if isinstance(node, ast.For):
        return all(map(_only_prints, node.body))
    call = node.value if isinstance(node, ast.Expr) else None
    function = call.func if isinstance(call, ast.Call) else None
    return getattr(function, "id", getattr(function, "attr", "")) in _PRINTERS


def _spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)
