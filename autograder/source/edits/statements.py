"""Edits of statements: a keyword, `return`, indentation, and a line too many."""

import ast
import re
from collections.abc import Iterator

from autograder.source.edits.context import Edit, Scope
from autograder.source.edits.insertions import assignments_above, likely_answers, links
from autograder.source.queries import CHANGES_IN_PLACE, called_name

_EXCEPTION = r"(?:\w*Error|Exception|[A-Z][a-z]+[A-Z]\w+)"
_SIMPLE = ast.Expr | ast.Assign | ast.AugAssign | ast.Return | ast.Raise | ast.Break | ast.Continue
# At the start of a line: what is written, what may be meant, and how likely that is.
_KEYWORDS = (
    (r"if\b", "while", 0.8), (r"while\b", "if", 0.5),
    (r"elif\b", "if", 0.9), (r"if\b", "elif", 0.7),
    (r"break\b", "continue", 1), (r"continue\b", "break", 0.7), (r"pass\b", "continue", 0.7),
    (r"pass\b", "break", 0.7), (r"continue\b", "pass", 0.3), (r"return\b.*", "break", 0.4),
    (r"return$", "break", 1.2),
    (r"return\b.*", "continue", 0.4), (r"break\b", "return", 0.3), (r"yield\b", "return", 0.5),
    (r"yield\b", "yield from", 0.5), (f"return (?={_EXCEPTION})", "raise ", 4),
    (r"return\b", "yield", 0.6),
    (r"return\b", "yield from", 0.4), (r"return ", "", 0.4),
    (rf"(?={_EXCEPTION}(\(|$))", "raise ", 4),
    (r"print\(", "return (", 1), (r"return (.+)", r"print(\2)", 0.4), (r"elif\b.*:", "else:", 0.3),
)  # fmt: skip
_ASSIGNMENTS = (
    (r"=\s?([+-])\s*", r"\1= ", 2.5), (r"\+=", "-=", 0.9), (r"-=", "+=", 0.9), (r"[+-]=", "=", 0.5),
    (r"(?<![-+=!<>])=(?!=)", "+=", 0.6), (r"(?<![-+=!<>])=(?!=)", "-=", 0.25),
)  # fmt: skip


def statement_edits(scope: Scope) -> Iterator[Edit]:
    if isinstance(scope.node, ast.ClassDef) and not scope.node.bases:
        bases = scope.program.assignment.table("outline")["bases"].get(scope.node.name)
        if bases:
            yield scope.rewrite(scope.node.lineno, f"class {scope.node.name}({bases}):", 4)
    for parent, block in scope.blocks:
        for at, statement in enumerate(block):
            if scope.is_in_focus(statement.lineno):
                yield from _one_line(scope, statement)
                yield from _moves(scope, parent, block, at)


def _one_line(scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    number, margin = node.lineno, scope.margin(node)
    line, text = scope.lines[number - 1], scope.text(node)
    for pattern, new, weight in _KEYWORDS:
        yield scope.rewrite(number, re.sub(rf"^(\s*){pattern}", rf"\g<1>{new}", line), weight)
    if isinstance(node, _SIMPLE):
        is_todo = isinstance(node, ast.Raise) and "NotImplementedError" in text
        yield scope.replace(node, "pass", 5 if is_todo else 0.6, "delete")
    is_an_excuse = isinstance(node, ast.Return) and not isinstance(node.value, ast.Name | ast.Call)
    if scope.parents[node] is not scope.node and (is_an_excuse or text.startswith("print(")):
        for error in _errors_to_raise(scope):
            yield scope.replace(node, f"raise {error}", 1 if '"' in text or "'" in text else 0.5)
    if isinstance(node, ast.Assign | ast.AugAssign):
        for pattern, new, weight in _ASSIGNMENTS:
            yield scope.rewrite(number, re.sub(pattern, new, line, count=1), weight)
    if isinstance(node, ast.Assign):
        target, value = scope.text(node.targets[0]), scope.text(node.value)
        starts = (f"{target} = {empty}" for empty in ("0", '""', "''"))
        if scope.parents[node] is not scope.node and {*starts} & {
            *assignments_above(scope, target, number)
        }:  # It was started as a running total.
            yield scope.replace(node, f"{target} += {value}", 1.2)
        yield scope.replace(node, f"{value} = {target}", 0.6)
        yield scope.replace(node, value, (0.6 if isinstance(node.value, ast.Call) else 0))
        yield scope.replace(node, f"{target}[:] = {value}", 0.3)
        yield scope.replace(node, f"return {value}", 0.3)
        if isinstance(targets := node.targets[0], ast.Tuple):
            yield scope.replace(targets, ", ".join(map(scope.text, targets.elts[::-1])), 1)
        elif isinstance(targets, ast.Subscript) and not isinstance(targets.slice, ast.Slice):
            yield from (scope.replace(targets.slice, name, 0.5) for name in scope.variables)
        elif isinstance(targets, ast.Attribute):
            yield from (scope.replace(targets, f"{target}.{f}", 0.4) for f in links(scope))
    elif isinstance(node, ast.Expr) and called_name(node.value) != "print":
        does_nothing = not isinstance(alone := node.value, ast.Call | ast.Yield)
        yield scope.replace(node, f"return {text}", 2.5 if does_nothing else 0.7)
        if isinstance(alone, ast.Compare):
            yield scope.rewrite(number, line.replace("==", "=", 1), 4)
        if isinstance(alone, ast.BinOp):
            yield scope.replace(node, f"{scope.text(alone.left)} = {text}", 4)
        if isinstance(alone, ast.Call):
            inputs = [*alone.args[:1], getattr(alone.func, "value", None)]
            for name in (each.id for each in inputs if isinstance(each, ast.Name)):
                yield scope.replace(node, f"{name} = {text}", 0.6)
            yield scope.replace(node, f"print({text})", 0.3)
    elif isinstance(node, ast.Return):
        yield from _results(scope, node)
    elif isinstance(node, ast.For) and isinstance(node.target, ast.Tuple):
        yield scope.replace(node.target, ", ".join(map(scope.text, node.target.elts[::-1])), 1)
    elif isinstance(node, ast.If) and not node.orelse:
        yield scope.rewrite(number, f"{margin}if True:", 0.25)


def _moves(scope: Scope, parent: ast.AST, block: list[ast.stmt], at: int) -> Iterator[Edit]:
    node, above = block[at], block[at - 1] if at else None
    first, last = node.lineno, node.end_lineno or node.lineno

    def at_margin(margin: str, weight: float) -> Edit:
        lines = (
            margin + line.removeprefix(scope.margin(node)) for line in scope.lines[first - 1 : last]
        )
        return Edit(first, first, last, "\n".join(lines), weight)

    outer = parent
    while at == len(block) - 1 and outer is not scope.node and isinstance(outer, ast.stmt):
        is_early_return = isinstance(node, ast.Return) and isinstance(outer, ast.For | ast.While)
        yield at_margin(scope.margin(outer), 2.5 if is_early_return else 0.7)
        outer = scope.parents[outer]
    holder = scope.parents.get(parent)
    if isinstance(parent, ast.If) and block == parent.orelse and len(block) == 1:
        # `else: return ...` in a loop answers in the first round, and was meant for after the last.
        is_else = scope.lines[first - 2].strip() == "else:" and isinstance(node, ast.Return)
        while isinstance(holder, ast.If):
            holder = scope.parents[holder]
        if is_else and isinstance(holder, ast.For | ast.While) and holder.end_lineno == last:
            yield Edit(
                first, first - 1, last, scope.margin(holder) + scope.text(node), 2.5, "early"
            )
    inner = above
    while inner is not None and (
        body := getattr(inner, "orelse", None) or getattr(inner, "body", None)
    ):
        inner = body[-1]
        yield at_margin(scope.margin(inner), 0.8)
    if above is not None and isinstance(above, _SIMPLE) and not isinstance(node, ast.Return):
        lines = [*scope.lines[first - 1 : last], *scope.lines[above.lineno - 1 : first - 1]]
        yield Edit(above.lineno, above.lineno, last, "\n".join(lines), 0.45, "swap")


def _results(scope: Scope, node: ast.Return) -> Iterator[Edit]:
    """Another answer, or none: a result may have to be stored, or an error raised."""
    value, margin = node.value, scope.margin(node)
    text = scope.text(value) if value else "None"
    for answer, weight in likely_answers(scope).items():
        yield scope.replace(
            node, f"return {answer}", weight * (1 if text == "None" else 0.4), "answer"
        )
    if isinstance(value, ast.Name):
        for name in scope.parameters:
            yield scope.replace(node, f"{name}[:] = {text}", 0.5, "in-place")
    elif isinstance(value, ast.Call) and called_name(value) in CHANGES_IN_PLACE:
        changed = scope.text(getattr(value.func, "value", value))
        yield scope.replace(node, f"{text}\n{margin}return {changed}", 4, "stored-result")


def _errors_to_raise(scope: Scope) -> list[str]:
    """Those that the module names anywhere, as its docstrings do."""
    return list(dict.fromkeys(re.findall(r"\b[A-Z]\w+Error\b", "\n".join(scope.lines))))[:3]
