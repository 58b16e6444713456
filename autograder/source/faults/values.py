"""Values that are not what they look like, and results that are thrown away."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from autograder.common import syntax
from autograder.source.facts import members_of_classes
from autograder.source.faults.fault import Fault, Reading, shown
from autograder.source.queries import CHANGES_IN_PLACE, called_name

# Calls that change nothing, so that their result is all that they are for.
_ONLY_RESULTS = {"sorted", "reversed", "list", "tuple", "str", "len", "abs", "min", "max", "sum"}
_TEXT_METHODS = {"strip", "lstrip", "rstrip", "lower", "upper", "split", "replace", "join", "copy"}
_LIST_METHODS = {*CHANGES_IN_PLACE, "pop"}
_USES_OF_A_RESULT = ast.Expr | ast.Compare | ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.AugAssign
_NEW_CONTAINERS = ("[]", "{}", "list()")


def value_faults(reading: Reading) -> Iterator[Fault]:
    for node in reading.nodes:
        if isinstance(node, ast.Attribute | ast.Name) and _is_not_called(reading, node):
            yield reading.fault("not-called", node.lineno, name=shown(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _text(reading, node, node.value)
        elif isinstance(node, ast.Expr):
            yield from _without_effect(reading, node)
        elif isinstance(node, ast.Assign | ast.Return):
            yield from _stored(reading, node)
    yield from _built_for_nothing(reading)
    yield from _overwritten_too_soon(reading)


def _is_not_called(reading: Reading, node: ast.Attribute | ast.Name) -> bool:
    parent = reading.parents[node]
    is_a_value = isinstance(parent, _USES_OF_A_RESULT) or node is getattr(parent, "test", None)
    is_a_value |= isinstance(parent, ast.For) and node is parent.iter
    if isinstance(node, ast.Name):
        body = syntax.body_of(reading.program.sources[reading.module]) if is_a_value else []
        functions = (each.name for each in body if isinstance(each, ast.FunctionDef))
        return node.id in functions and node.id not in reading.variables
    kinds = reading.kinds_of_members.get(node.attr)
    if kinds is None:
        is_built_in = node.attr in _LIST_METHODS | _TEXT_METHODS
        return is_built_in and (is_a_value or isinstance(parent, ast.Return))
    is_a_value |= isinstance(parent, ast.Return | ast.Subscript | ast.FormattedValue)
    if isinstance(parent, ast.Call) and node in parent.args:  # Not one such as map or sorted.
        is_a_value = called_name(parent) in ("push", "append", "insert", "print", "len", "range")
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name):
        uses = reading.reads.get(parent.targets[0].id, [])  # It may be called under that name.
        is_a_value = bool(uses) and not any(isinstance(reading.parents[u], ast.Call) for u in uses)
    return kinds == {"method"} and is_a_value and isinstance(node.ctx, ast.Load)


def _text(reading: Reading, node: ast.Constant, text: str) -> Iterator[Fault]:
    parent = reading.parents[node]
    if text in ("True", "False") and _wants_a_truth_value(reading, parent):
        yield reading.fault("quoted-truth", node.lineno, text=text)
    elif isinstance(parent, ast.Compare) and (kind := _enum_in(reading, parent)):
        yield reading.fault("text-for-member", node.lineno, text=text[:30], name=kind)
    elif isinstance(parent, ast.Call) and called_name(parent) in ("open", "Path"):
        unused = [name for name in reading.parameters if name not in reading.reads]
        paths = [name for name in unused if re.search("(?i)path|file|name|source", name)]
        if paths and node is parent.args[0]:
            yield reading.fault("fixed-path", node.lineno, name=paths[0])
    elif not isinstance(parent, ast.Expr | ast.Attribute | ast.JoinedStr | ast.Assign):
        fields = re.findall(r"\{([A-Za-z_]\w*)[^{}]*\}", text)
        if any(name in reading.variables or name == "self" for name in fields):
            yield reading.fault("missing-f", node.lineno)


def _enum_in(reading: Reading, comparison: ast.Compare) -> str:
    """The plain Enum that its left side is a member of, going by a function's type hint."""
    body = syntax.body_of(reading.program.sources[reading.module])
    enums = [
        n.name
        for n in body
        if isinstance(n, ast.ClassDef) and [*map(syntax.text_of, n.bases)] == ["Enum"]
    ]
    hints = {f.name: syntax.text_of(f.returns) for _, f in syntax.functions_of(body) if f.returns}
    values = [comparison.left]
    if isinstance(comparison.left, ast.Name):
        stores = (node for node in reading.statements if isinstance(node, ast.Assign))
        values = [n.value for n in stores if comparison.left.id in syntax.bound_names(n)]
    kinds = {hints.get(called_name(value), "").removesuffix(" | None") for value in values}
    return kinds.pop() if len(kinds) == 1 and kinds <= {*enums} else ""


def _wants_a_truth_value(reading: Reading, node: ast.AST) -> bool:
    function = reading.function
    hints = {each.arg: each.annotation for each in function.args.args}
    if isinstance(node, ast.Return):
        return getattr(function.returns, "id", "") == "bool" or function.name.startswith("is_")
    if isinstance(node, ast.Compare):
        for side in (node.left, *node.comparators):
            if getattr(hints.get(getattr(side, "id", "")), "id", "") == "bool":
                return True
            if called_name(side).startswith(("is_", "has_")):
                return True
    return False


def _without_effect(reading: Reading, node: ast.Expr) -> Iterator[Fault]:
    value, name = node.value, called_name(node.value)
    if _may_be_a_test(reading, node):
        return
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        field = getattr(value.left, "attr", None)
        yield reading.fault("compares-only", node.lineno, field=field, target=shown(value.left))
    elif re.fullmatch(r"\w*(Error|Exception)", name or getattr(value, "id", "")):
        yield reading.fault("not-raised", node.lineno, name=name or shown(value))
    elif isinstance(value, ast.BinOp | ast.Compare):
        yield reading.fault("result-unused", node.lineno, code=shown(value))
    elif isinstance(value, ast.Call) and name not in reading.kinds_of_members:
        is_method = isinstance(value.func, ast.Attribute)
        only_results = _TEXT_METHODS if is_method else _ONLY_RESULTS - reading.variables
        has_effects = any(isinstance(n, ast.Call) for each in value.args for n in ast.walk(each))
        if name in only_results and not has_effects:
            yield reading.fault("result-unused", node.lineno, code=shown(value))


def _may_be_a_test(reading: Reading, node: ast.stmt) -> bool:
    """In a `try`, a value may be worked out only to see whether that raises."""
    return isinstance(reading.parents[node], ast.Try)


def _stored(reading: Reading, node: ast.Assign | ast.Return) -> Iterator[Fault]:
    name = called_name(node.value)
    is_method = isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute)
    if is_method and name in CHANGES_IN_PLACE and name not in reading.kinds_of_members:
        if isinstance(node, ast.Assign):
            yield reading.fault("stores-none", node.lineno, name=name)
        elif getattr(reading.function.returns, "value", "") is not None:
            yield reading.fault("returns-none", node.lineno, name=name)
    if isinstance(node, ast.Return):
        if re.fullmatch(r"\w*(Error|Exception)", name or getattr(node.value, "id", "")):
            yield reading.fault(
                "error-returned", node.lineno, name=name or shown(node.value or node)
            )
        return
    names = [each.id for each in node.targets if isinstance(each, ast.Name)]
    if names and isinstance(node.value, ast.Name):
        members = members_of_classes(reading.program).get(node.value.id, {})
        uses = (reading.parents[each] for each in reading.reads.get(names[0], ()))
        if any(
            members and reading.kinds_of_members.get(getattr(u, "attr", "")) == {"method"}
            for u in uses
        ):
            yield reading.fault("class-not-called", node.lineno, name=node.value.id)
    # `row = self.row = []` is meant as two names for one value.
    are_alike = len(node.targets) > 1 and len(set(map(type, node.targets))) == 1
    if are_alike and _is_a_new_container(reading, node.value):
        both = " and ".join(map(shown, node.targets))
        yield reading.fault("one-value", node.lineno, names=both)
    elif names and names[0] in reading.parameters and reading.parents[node] is reading.function:
        later = (
            each for each in reading.reads.get(names[0], ()) if each.lineno > (node.end_lineno or 0)
        )
        if not any(later):
            yield reading.fault("parameter-replaced", node.lineno, name=names[0])


def _is_a_new_container(reading: Reading, value: ast.expr) -> bool:
    classes = members_of_classes(reading.program)
    return syntax.text_of(value) in (*_NEW_CONTAINERS, *(f"{name}()" for name in classes))


def _built_for_nothing(reading: Reading) -> Iterator[Fault]:
    """A variable that is only ever added to."""
    added_to = {
        node.target.id
        for node in reading.statements
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    }
    for node in reading.function.body:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in reading.parameters:
                if not isinstance(value, ast.Constant) and not _is_a_new_container(reading, value):
                    continue
                uses = [reading.parents[each] for each in reading.reads.get(name, [])]
                additions = [
                    u
                    for u in uses
                    if getattr(u, "attr", "") in ("append", "insert", "extend", "push", "add")
                ]
                if len(additions) == len(uses) and (additions or name in added_to):
                    yield reading.fault(
                        "never-used", reading.function.body[-1].lineno, node.lineno, name=name
                    )


def _overwritten_too_soon(reading: Reading) -> Iterator[Fault]:
    """As in `a = b` and then `b = a`, or `first = node` and then `node.next = first`."""
    for owner in (reading.function, *reading.statements):
        for pair in (pair for block in syntax.blocks_of(owner) for pair in pairwise(block)):
            match pair:
                case ast.Assign([target], value), ast.Assign([second_target], second_value):
                    old, new, second = map(syntax.text_of, (target, value, second_target))
                    are_names = isinstance(target, ast.Name) and isinstance(second_target, ast.Name)
                    is_copied = are_names and syntax.text_of(second_value) == old
                    if is_copied and _is_a_new_container(reading, value):
                        yield reading.fault("second-name", pair[1].lineno, old=old, new=second)
                    goes_back = second == new or second.rpartition(".")[0] == new
                    if goes_back and syntax.text_of(second_value) == old and old != new:
                        details = {"old": shown(target), "new": shown(value), "at": pair[1].lineno}
                        yield reading.fault(
                            "overwritten", pair[0].lineno, pair[1].lineno, **details
                        )
