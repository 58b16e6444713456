"""A module that reports on its own run: each statement that starts, and what it changes.

The reports are calls of built-in names, which checking/quiz/runs.py supplies. Tracing would
not do, since versions of Python differ in the lines that they report.
"""

import ast
from collections.abc import Container

from autograder.common import syntax
from autograder.source.queries import called_name, dotted_name

_KEEP_THE_ORDER = (
    "list",
    "tuple",
    "iter",
    "enumerate",
    "zip",
    "map",
    "filter",
    "join",
    "extend",
    "max",
    "min",
)


def watched(source: str, definitions: Container[int]) -> str:
    """`definitions` has the `def` line of each function to watch."""
    tree = syntax.parse_anew(source)
    assert isinstance(tree, ast.Module)
    for owner, function in syntax.functions_of(tree.body):
        if function.lineno in definitions:
            # Halfway through its own method, an object may not be fit to loop over.
            hides_self = any(
                getattr(n, "name", "") == "__iter__" for n in getattr(owner, "body", ())
            )
            _report_what_is_gone_through(function)
            for node in (function, *syntax.all_statements(function.body)):
                for block in syntax.blocks_of(node):
                    block[:] = [new for each in block for new in _with_reports(each, hides_self)]
    return ast.unparse(tree)


def _report_what_is_gone_through(function: ast.FunctionDef) -> None:
    """If that is a set, nobody can say in which order."""

    def reported(value: ast.expr) -> ast.expr:
        return ast.Call(ast.Name("__goes_through__"), [value], [])

    for node in list(ast.walk(function)):
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = reported(node.iter)
        elif isinstance(node, ast.Starred) and isinstance(node.ctx, ast.Load):
            node.value = reported(node.value)
        elif isinstance(node, ast.Call) and called_name(node) in _KEEP_THE_ORDER:
            node.args = [a if isinstance(a, ast.Starred) else reported(a) for a in node.args]


def _with_reports(node: ast.stmt, hides_self: bool) -> list[ast.stmt]:
    if syntax.is_docstring(node):
        return [node]
    names = [name for name in _may_change(node) if name != "self" or not hides_self]

    def reports(is_after: bool) -> list[ast.stmt]:
        calls = (f"__holds__({node.lineno}, {n!r}, lambda: {n}, {is_after})" for n in names)
        return ast.parse("\n".join(calls)).body

    return [*ast.parse(f"__starts__({node.lineno})").body, *reports(False), node, *reports(True)]


def _may_change(node: ast.stmt) -> list[str]:
    """The variables and fields that it assigns to, or that it hands to a call."""
    targets: list[ast.expr] = []
    match node:
        case ast.Assign(assigned):
            targets = [each for target in assigned for each in getattr(target, "elts", [target])]
        case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
            targets = [target]
        case ast.Expr(ast.Call(called, arguments)):
            targets = [called.value, *arguments] if isinstance(called, ast.Attribute) else arguments
    whole = (each.value if isinstance(each, ast.Subscript) else each for each in targets)
    return list(dict.fromkeys(filter(None, map(dotted_name, whole))))
