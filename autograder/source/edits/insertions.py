"""A forgotten line that only starts, counts, steps along or hands back what is already there."""

import ast
import re
from collections.abc import Iterator

from autograder.source.edits.context import Edit, Scope, helper_fields
from autograder.source.facts import members_of_classes

_EMPTY_VALUES = ("0", "[]", "None")


def insertions(scope: Scope) -> Iterator[Edit]:
    if scope.function is None:
        return
    for parent, block in scope.blocks:
        has_ended = isinstance(block[-1], ast.Return | ast.Raise)
        kept = block[:-1] if has_ended else block
        if parent is scope.node:
            yield from _beginnings(scope, scope.function, block)
        elif not scope.is_in_focus(block[0].lineno):
            continue
        if kept and not has_ended:
            yield from _returns(scope, parent, kept[-1])
        if kept:
            yield from _steps(scope, parent, kept)


def _after(
    scope: Scope, node: ast.stmt, statement: str, weight: float, kind: str = "insert"
) -> Edit:
    end = node.end_lineno or node.lineno
    text = f"{scope.lines[end - 1]}\n{scope.margin(node)}{statement}"
    # For a block this names its head, since its last line may have nothing to do with the fault.
    return Edit(node.lineno, end, end, text, weight, kind)


def _before(scope: Scope, node: ast.stmt, lines: list[str], weight: float, kind: str) -> Edit:
    text = "\n".join([*(scope.margin(node) + line for line in lines), scope.lines[node.lineno - 1]])
    return Edit(node.lineno, node.lineno, node.lineno, text, weight, kind)


def likely_answers(scope: Scope) -> dict[str, float]:
    """What this function could give back, with a weight for each."""
    results = [n.value for n in scope.nodes if isinstance(n, ast.Return) and n.value]
    returned = [text for text in map(scope.text, results[:6]) if text != "None"]
    answers = dict.fromkeys(scope.variables, 0.4 if returned else 1.2)
    for name in scope.variables[len(scope.parameters) :]:
        answers |= {f"{name}.{field}": answers[name] for field in helper_fields(scope)}
    if {"True", "False"} & {*returned}:
        return dict.fromkeys(scope.truth_values, 0.4) | {"False": 1.2, "True": 1}
    if returned:
        answers |= {f"len({name})": 0.9 for name in _sequences(scope)} | {"0": 0.6, "[]": 0.3}
    return answers | {text: max(answers.get(text, 0), 0.7) for text in returned}


def _sequences(scope: Scope) -> list[str]:
    """The parameters that the function measures, loops over or takes items from."""
    uses = r"\b{0}\[|(len|list|tuple|enumerate|max|min)\({0}\)|\b(in|while) {0}\b"
    return [name for name in scope.parameters if re.search(uses.format(name), scope.code)]


def _returns(scope: Scope, parent: ast.AST, last: ast.stmt) -> Iterator[Edit]:
    if parent is scope.node or isinstance(parent, ast.If):
        share = 1 if parent is scope.node else 0.2
        for answer, weight in likely_answers(scope).items():
            yield _after(scope, last, f"return {answer}", weight * share)


def _beginnings(scope: Scope, function: ast.FunctionDef, body: list[ast.stmt]) -> Iterator[Edit]:
    """An empty argument that needs an answer of its own, and a value that is never started."""
    if any(isinstance(node, ast.Return) and node.value for node in scope.nodes):
        step = scope.margin(body[0]).removeprefix(scope.margin(function))
        for name in _sequences(scope):
            for answer in ("0", name, "False", "None"):
                guard = [f"if len({name}) == 0:", f"{step}return {answer}"]
                yield _before(scope, body[0], guard, 0.45, "guard")
    started = set(scope.parameters)
    for node in body:
        stored = {
            n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        if isinstance(node, ast.For | ast.While | ast.If) and scope.is_in_focus(node.lineno):
            for name in (each for each in scope.variables if each in stored - started):
                if _is_needed_outside(scope, name, node):
                    for value in (*_EMPTY_VALUES, "False", "-1"):
                        yield _before(scope, node, [f"{name} = {value}"], 0.5, "start")
        started |= stored
    if function.name == "__init__" and scope.owner:
        yield from _fields(scope, scope.owner, body)


def _is_needed_outside(scope: Scope, name: str, block: ast.stmt) -> bool:
    for node in scope.nodes:
        if isinstance(node, ast.AugAssign) and scope.text(node.target) == name:
            return True
        if isinstance(node, ast.Name) and node.id == name and node.lineno > (block.end_lineno or 0):
            return isinstance(node.ctx, ast.Load)
    return False


def _fields(scope: Scope, owner: ast.ClassDef, body: list[ast.stmt]) -> Iterator[Edit]:
    """A field that other methods use, and that __init__ does not start."""
    members = members_of_classes(scope.program)
    known = dict(members[owner.name])
    for base in owner.bases:
        known |= members.get(ast.unparse(base), {})
    if owner.bases:
        yield _after(scope, body[0], "super().__init__()", 2.5)
    for name in dict.fromkeys(re.findall(r"\bself\.(\w+)\b(?!\()", ast.unparse(owner))):
        if known.get(name, "field") == "field" and not re.search(rf"self\.{name}\b", scope.code):
            given = [each for each in scope.parameters if each in name]
            for value in (*given, *_EMPTY_VALUES):
                weight = 1 if name in known else 2.2
                yield _after(scope, body[-1], f"self.{name} = {value}", weight, "field")


def _steps(scope: Scope, parent: ast.AST, block: list[ast.stmt]) -> Iterator[Edit]:
    if isinstance(parent, ast.While | ast.For):
        tested = getattr(parent, "test", parent)
        stored = {
            n.id
            for n in ast.walk(parent)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        for name in dict.fromkeys(n.id for n in ast.walk(tested) if isinstance(n, ast.Name)):
            if name in scope.variables and name not in stored:
                steps = [f"{name} += 1", f"{name} -= 1"]
                steps += [f"{name} = {name}.{link}" for link in links(scope)]
                steps += assignments_above(scope, name, parent.lineno)[-1:]
                for step in steps:
                    yield _after(scope, block[-1], step, 1.2 if tested is not parent else 0.2)
    if scope.owner is None:
        return
    for name, kind in members_of_classes(scope.program)[scope.owner.name].items():
        if kind == "field" and re.search("size|count|len", name):
            yield from (_after(scope, block[-1], f"self.{name} {sign}= 1", 0.4) for sign in "+-")
    for call in scope.entry.calls:
        for node in block:
            if isinstance(node, ast.Expr) and scope.is_in_focus(node.lineno):
                yield _after(scope, node, call, 0.2)


def assignments_above(scope: Scope, name: str, line: int) -> list[str]:
    above = (node for node in scope.nodes if isinstance(node, ast.Assign) and node.lineno < line)
    return [scope.text(node) for node in above if scope.text(node.targets[0]) == name]


def links(scope: Scope) -> list[str]:
    classes = members_of_classes(scope.program)
    fields = (name for cls in scope.own_classes for name in classes[cls.name])
    return [name for name in fields if re.search("below|next|link", name) and "__" not in name]
