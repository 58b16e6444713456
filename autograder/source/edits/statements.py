"""Edits of statements: a keyword, `return`, indentation, and a line too many or too few."""

import ast
import re
from collections.abc import Iterator

from autograder.common.syntax import is_docstring
from autograder.source.edits.context import Edit, Scope, helper_fields, members_of_classes
from autograder.source.queries import called_name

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
    (r"print\(", "raise ValueError(", 0.4), (r"print\(", "raise IndexError(", 0.4),
    (r"return( None)?$", "raise IndexError", 0.5),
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
    for node in (scope.node, *scope.nodes):
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if isinstance(block, list) and (
                block := [each for each in block if each in scope.parents]
            ):
                for at, statement in enumerate(block):
                    yield from _one_line(scope, statement)
                    yield from _moves(scope, node, block, at)
                yield from _insertions(scope, node, block)


def _one_line(scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    number, margin = node.lineno, scope.margin(node)
    line, text = scope.lines[number - 1], scope.text(node)
    for pattern, new, weight in _KEYWORDS:
        yield scope.rewrite(number, re.sub(rf"^(\s*){pattern}", rf"\g<1>{new}", line), weight)
    if isinstance(node, _SIMPLE):
        is_todo = isinstance(node, ast.Raise) and "NotImplementedError" in text
        yield scope.replace(node, "pass", 5 if is_todo else 0.6, "delete")
    if isinstance(node, ast.Assign | ast.AugAssign):
        for pattern, new, weight in _ASSIGNMENTS:
            yield scope.rewrite(number, re.sub(pattern, new, line, count=1), weight)
    if isinstance(node, ast.Assign):
        target, value = scope.text(node.targets[0]), scope.text(node.value)
        starts = (f"{target} = {empty}" for empty in ("0", '""', "''"))
        if scope.parents[node] is not scope.node and {*starts} & {
            *_assignments_above(scope, target, number)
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
            yield from (scope.replace(targets, f"{target}.{f}", 0.4) for f in _links(scope))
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
    elif isinstance(node, ast.Return) and node.value is None:
        yield from (scope.replace(node, f"return {name}", 1) for name in scope.variables)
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
    inner = above
    while inner is not None and (
        body := getattr(inner, "orelse", None) or getattr(inner, "body", None)
    ):
        inner = body[-1]
        yield at_margin(scope.margin(inner), 0.8)
    if above is not None and isinstance(above, _SIMPLE) and not isinstance(node, ast.Return):
        lines = [*scope.lines[first - 1 : last], *scope.lines[above.lineno - 1 : first - 1]]
        yield Edit(above.lineno, above.lineno, last, "\n".join(lines), 0.45, "swap")


def _insertions(scope: Scope, parent: ast.AST, block: list[ast.stmt]) -> Iterator[Edit]:
    """A forgotten line that only hands back, counts or steps along what is already there."""
    if scope.function is None or (
        len(block) == 1 and parent is scope.node and is_docstring(block[0])
    ):
        return
    ends = isinstance(block[-1], ast.Return | ast.Raise)
    kept = block[:-1] if ends else block

    def after(node: ast.stmt, statement: str, weight: float) -> Edit:
        line = node.end_lineno or node.lineno
        text = f"{scope.lines[line - 1]}\n{scope.margin(node)}{statement}"
        return Edit(line, line, line, text, weight, "insert")

    if not kept:
        return
    if not ends and (parent is scope.node or isinstance(parent, ast.If)):
        has_none = not any(isinstance(n, ast.Return) and n.value for n in scope.nodes)
        for name in scope.variables[len(scope.function.args.args) - bool(scope.owner) :]:
            weight = 1.2 if has_none and parent is scope.node else 0.2
            for text in (name, *(f"{name}.{field}" for field in helper_fields(scope))):
                yield after(kept[-1], f"return {text}", weight)
    if isinstance(parent, ast.While | ast.For):
        tested = getattr(parent, "test", parent)
        stored = {
            n.id
            for n in ast.walk(parent)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        for name in dict.fromkeys(n.id for n in ast.walk(tested) if isinstance(n, ast.Name)):
            if name in scope.variables and name not in stored:
                steps = [
                    f"{name} += 1",
                    f"{name} -= 1",
                    *(f"{name} = {name}.{f}" for f in _links(scope)),
                ]
                steps += _assignments_above(scope, name, parent.lineno)[-1:]
                yield from (
                    after(kept[-1], step, 1.2 if tested is not parent else 0.2) for step in steps
                )
    fields = members_of_classes(scope.program).get(scope.owner.name, {}) if scope.owner else {}
    for name in (
        name for name in fields if re.search("size|count|len", name) and fields[name] == "field"
    ):
        yield from (after(kept[-1], f"self.{name} {sign}= 1", 0.4) for sign in "+-")
    if scope.function.name == "__init__" and scope.owner and scope.owner.bases:
        yield after(kept[0], "super().__init__()", 2.5)
    for call in scope.entry.calls if scope.owner else ():
        yield from (after(node, call, 0.2) for node in kept if isinstance(node, ast.Expr))


def _assignments_above(scope: Scope, name: str, line: int) -> list[str]:
    above = (node for node in scope.nodes if isinstance(node, ast.Assign) and node.lineno < line)
    return [scope.text(node) for node in above if scope.text(node.targets[0]) == name]


def _links(scope: Scope) -> list[str]:
    classes = members_of_classes(scope.program)
    fields = (name for cls in scope.own_classes for name in classes[cls.name])
    return [name for name in fields if re.search("below|next|link", name) and "__" not in name]
