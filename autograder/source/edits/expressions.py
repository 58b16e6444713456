"""Edits of expressions: an operator, a constant, brackets, arguments, a missing conversion."""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import pairwise, product

from autograder.common import syntax
from autograder.common.syntax import whole_number_constants
from autograder.source.edits.context import Edit, Scope, helper_fields
from autograder.source.facts import members_of_classes, parameter_names, parameters_of
from autograder.source.queries import called_name

_Replacements = Iterator[tuple[str, float] | tuple[str, float, str]]  # Text, weight and kind.
_Swaps = dict[type[ast.AST], dict[type[ast.AST], float]]
OPERATORS: _Swaps = {
    ast.Lt: {ast.LtE: 1.3, ast.Gt: 0.7, ast.GtE: 0.4, ast.NotEq: 0.2},
    ast.LtE: {ast.Lt: 1.3, ast.GtE: 0.7, ast.Gt: 0.4, ast.Eq: 0.4},
    ast.Gt: {ast.GtE: 1.3, ast.Lt: 0.7, ast.LtE: 0.4, ast.Eq: 0.3, ast.NotEq: 0.6},
    ast.GtE: {ast.Gt: 1.3, ast.LtE: 0.7, ast.Lt: 0.4, ast.Eq: 0.4},
    ast.Eq: {ast.NotEq: 0.7, ast.GtE: 0.4, ast.LtE: 0.4, ast.Gt: 0.3, ast.Lt: 0.3, ast.In: 0.4,
             ast.Is: 0.2},
    ast.NotEq: {ast.Eq: 0.7, ast.Lt: 0.3, ast.Gt: 0.3, ast.NotIn: 0.3},
    ast.Is: {ast.IsNot: 0.7, ast.Eq: 0.5},
    ast.IsNot: {ast.Is: 0.7, ast.NotEq: 0.5},
    ast.In: {ast.NotIn: 0.7, ast.Eq: 0.3},
    ast.NotIn: {ast.In: 0.7},
    ast.Add: {ast.Sub: 0.8, ast.Mult: 0.25},
    ast.Sub: {ast.Add: 0.8},
    ast.Mult: {ast.Add: 0.4, ast.FloorDiv: 0.2},
    ast.Div: {ast.FloorDiv: 3},
    ast.FloorDiv: {ast.Mod: 0.4, ast.Mult: 0.2},
    ast.Mod: {ast.FloorDiv: 0.7},
    ast.And: {ast.Or: 1.4},
    ast.Or: {ast.And: 1.4},
}  # fmt: skip
_NUMBER_LIKE = ast.Name | ast.Attribute | ast.Call | ast.BinOp
_CONVERSIONS = ("len", "int", "str", "list")


def expression_edits(scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes_in_focus:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and not scope.is_in_f_string(node):
            for text, weight, *kind in _replacements(scope, node):
                yield scope.replace(node, text, weight, *kind)


def _replacements(scope: Scope, node: ast.expr) -> _Replacements:
    yield from _in_its_place(scope, node)
    if isinstance(node, ast.Constant):
        yield from _constants(scope, node)
    elif isinstance(node, ast.Compare):
        yield from _comparisons(scope, node)
    elif isinstance(node, ast.BoolOp):
        yield from _and_or(scope, node)
    elif isinstance(node, ast.BinOp):
        yield from _arithmetic(scope, node)
    elif isinstance(node, ast.UnaryOp):
        yield scope.text(node.operand), 0.9
    elif isinstance(node, ast.Call):
        yield from _calls(scope, node)
    elif isinstance(node, ast.Subscript):
        owner, inside = scope.text(node.value), scope.text(node.slice)
        yield f"{owner}({inside})", 0.3
        yield f"{owner}.get_at({inside})", 0.2
        yield owner, 0.4
        if not isinstance(node.slice, ast.Slice):
            yield from ((f"{owner}[{inside}:]", 0.6), (f"{owner}[:{inside}]", 0.3))
        else:
            yield from ((owner, 0.6), (_with(node, slice=ast.Slice(node.slice.lower)), 0.7))
            yield f"{owner}[{inside.strip(':')}]", 0.4
    elif isinstance(node, ast.Tuple | ast.List):
        yield from ((_with(node, elts=each), 0.6) for each in _swapped(node.elts))
        if len(node.elts) == 1:
            yield scope.text(node.elts[0]), 1
    elif isinstance(node, ast.JoinedStr):
        for field in re.findall(r"\{\w+\}", text := scope.text(node)):
            others = (f"{field[1:-1]} + 1", *scope.variables)
            yield from ((text.replace(field, f"{{{other}}}"), 0.7) for other in others)
    elif isinstance(node, ast.IfExp):
        yield _with(node, body=node.orelse, orelse=node.body), 0.6


def _in_its_place(scope: Scope, node: ast.expr) -> _Replacements:
    """What may be missing around an expression, given where it stands."""
    parent, text = scope.parents[node], scope.text(node)
    is_argument = isinstance(parent, ast.Call) and node in parent.args
    is_result = isinstance(parent, ast.Return | ast.Yield)
    is_value = isinstance(parent, ast.Assign | ast.AugAssign) and node is parent.value
    is_value |= node is getattr(parent, "elt", None)  # Of a comprehension.
    is_operand = isinstance(parent, ast.Compare | ast.BinOp)
    if node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp):
        yield f"not ({text})", 0.3 if isinstance(node, ast.Compare | ast.UnaryOp) else 0.8
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            yield from ((f"{text} is not None", 0.4), (f"{text}.is_empty()", 0.2))
    elif isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not):
        yield f"{text} is not None", 0.2
    if node is getattr(parent, "iter", None):
        for wrapped in ("range({})", "range(len({}))", "reversed({})", "list({})", "{}[::-1]"):
            yield wrapped.format(text), 0.6
        yield f"reversed(list({text}))", 0.3
    if not isinstance(node, _NUMBER_LIKE | ast.Subscript):
        return
    if is_result:
        yield from ((f"not ({text})", 0.3), (f"iter({text})", 0.5), (f"reversed({text})", 0.3))
    if is_argument or is_operand or is_value or is_result:
        # A value is best converted where it is made, not where it is used.
        yield from ((f"{name}({text})", 0.35 if is_value else 0.22) for name in _CONVERSIONS)
        yield from ((name, 0.9, "unused") for name in scope.unused)
        yield from (
            (f"{text}.{member}", 0.8 if is_result else 0.2) for member in _likely_members(scope)
        )
    if isinstance(parent, ast.Compare) and isinstance(node, ast.Name | ast.Subscript):
        yield from ((f"{text}[{index}]", 0.35, "inside") for index in scope.indices)
    if isinstance(parent, ast.BinOp | ast.AugAssign) and isinstance(parent.op, ast.Add):
        joined_to = scope.text(parent.left if isinstance(parent, ast.BinOp) else parent.target)
        for empty, single in (("[]", f"[{text}]"), ("()", f"({text},)")):
            is_likely = text != joined_to and f"{joined_to} = {empty}" in scope.code
            yield single, 1.2 if is_likely else 0.1, "one-item"
    if isinstance(node, ast.Name) and node.id in scope.counters and (is_argument or is_value):
        yield from ((f"{name}[{text}]", 0.5) for name in scope.variables if name != text)
    is_index = isinstance(parent, ast.Subscript | ast.Slice) and node is not getattr(
        parent, "value", 0
    )
    is_bound = is_argument and called_name(parent) in ("range", "randint", "randrange")
    if is_bound or is_index or is_argument or is_value or isinstance(parent, ast.Compare):
        weight = 1 if is_bound or is_index else 0.3
        yield from ((f"{text} {sign} 1", weight) for sign in "+-")


def _likely_members(scope: Scope) -> list[str]:
    """What is easily left off the end of a value in this part."""
    return [*helper_fields(scope), *scope.entry.endings] or ["pop()"]


def _constants(scope: Scope, node: ast.Constant) -> _Replacements:
    value = node.value
    if isinstance(value, bool):
        yield str(not value), 0.9
        yield from ((name, 0.5) for name in scope.truth_values)
    elif isinstance(value, int):
        yield from ((str(other), 1) for other in (value + 1, value - 1))
        yield from ((str(other), 0.25) for other in (-value, value + 2, value - 2, 0, 1))
        yield from ((name, 0.15) for name in scope.variables)
        for cls in scope.own_classes:
            for name, number in whole_number_constants(cls.body).items():
                if number == value:
                    yield f"{cls.name}.{name}", 1.5
        for name, number in scope.program.assignment.constants.items():
            if value in (number, number + 1) and name in scope.program.sources[scope.module]:
                yield name if value == number else f"{name} + 1", 1.5
        if value > 13:
            sizes = [f"len({name})" for name in scope.variables[:1]]
            yield from ((size + rest, 1) for size in sizes for rest in ("", " - 1", " // 2"))
    elif isinstance(value, float):
        yield "0.5", 1
    elif isinstance(value, str):
        text = scope.text(node)
        if re.search(r"\{[A-Za-z_][^{}]*\}", value):
            yield f"f{text}", 4, "missing-f"
        others = (
            n.value for n in scope.nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
        )
        if called_name(scope.parents[node]) in ("open", "Path"):
            yield from ((name, 4, "unused") for name in scope.unused)
        if len(value) < 8:
            yield from ((repr(other), 0.2) for other in others if len(other) < 8)
            yield from (
                (repr(other), 0.5) for other in (value.upper(), value.lower(), "r", "\n", "")
            )
        if value.isidentifier() or value.isdigit():
            yield value, 0.7
            for cls in scope.own_classes:
                if value.upper() in members_of_classes(scope.program)[cls.name]:
                    yield f"{cls.name}.{value.upper()}", 2.2
    elif value is None:
        yield from ((name, 0.3) for name in scope.variables)


def _comparisons(scope: Scope, node: ast.Compare) -> _Replacements:
    for at, operator in enumerate(node.ops):
        for other, weight in OPERATORS[type(operator)].items():
            yield _with(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]]), weight
    if len(node.ops) > 1:
        return
    (operator,), (other_side,) = node.ops, node.comparators
    left, right = scope.text(node.left), scope.text(other_side)
    if syntax.text_of(other_side) in ("()", "[]", "''", "None"):  # It is not the only empty value.
        is_equal = isinstance(operator, ast.Eq | ast.Is)
        yield f"len({left}) {'==' if is_equal else '>'} 0", 0.4 if right == "None" else 1.6, "empty"
    elif right.isdigit() and isinstance(operator, ast.Lt | ast.GtE):
        sign = "==" if isinstance(operator, ast.Lt) else "!="  # `< 2` also lets 0 through.
        yield f"{left} {sign} {int(right) - 1}", 0.6
    elif not isinstance(other_side, ast.Constant):  # Pairs are compared, and not their members.
        for index in scope.indices:
            yield f"{left}[{index}] {_symbol(operator)} {right}[{index}]", 0.35, "inside"


def _symbol(operator: ast.cmpop) -> str:
    name = ast.Name("x")
    return ast.unparse(ast.Compare(name, [operator], [name]))[2:-2]


def _and_or(scope: Scope, node: ast.BoolOp) -> _Replacements:
    for other, weight in OPERATORS[type(node.op)].items():
        yield f"({_with(node, op=other())})", weight
    for at in range(len(node.values)):
        rest = [*node.values[:at], *node.values[at + 1 :]]
        yield f"({_with(node, values=rest)})", 0.8
    first, *others = node.values
    if isinstance(first, ast.Compare) and any(map(is_bare_value, others)):
        full = [
            ast.Compare(first.left, first.ops[:1], [n]) if is_bare_value(n) else n for n in others
        ]
        yield _with(node, values=[first, *full]), 4, "or-value"
        yield _with(node, op=ast.And(), values=[first, *full]), 2, "or-value"
    if isinstance(inner := node.values[-1], ast.BoolOp):  # a or b and c, for (a or b) and c.
        regrouped = ast.BoolOp(node.op, [*node.values[:-1], inner.values[0]])
        yield ast.unparse(ast.BoolOp(inner.op, [regrouped, *inner.values[1:]])), 1
    if isinstance(first, ast.BoolOp):
        regrouped = ast.BoolOp(node.op, [first.values[-1], *others])
        yield ast.unparse(ast.BoolOp(first.op, [*first.values[:-1], regrouped])), 1


def is_bare_value(node: ast.expr) -> bool:
    """Such as the `"y"` of `answer == "yes" or "y"`."""
    name = getattr(node, "attr", getattr(node, "id", ""))
    is_empty = isinstance(node, ast.Tuple | ast.List) and not node.elts
    return isinstance(node, ast.Constant) or name.isupper() or is_empty


def _arithmetic(scope: Scope, node: ast.BinOp) -> Iterator[tuple[str, float]]:
    for other, weight in OPERATORS.get(type(node.op), {}).items():
        yield f"({_with(node, op=other())})", weight
    yield scope.text(node.left), 1.2 if isinstance(node.right, ast.Constant) else 0.3
    yield scope.text(node.right), 0.2
    if isinstance(node.op, ast.Sub | ast.FloorDiv):
        yield _with(node, left=node.right, right=node.left), 0.4
    if isinstance(right := node.right, ast.BinOp):  # a + b // 2, for (a + b) // 2.
        yield _with(right, left=ast.BinOp(node.left, node.op, right.left)), 0.8
    if isinstance(left := node.left, ast.BinOp):
        yield _with(left, right=ast.BinOp(left.right, node.op, node.right)), 0.6
    if isinstance(left, ast.Call) and left.args:  # f(a) + 1, for f(a + 1).
        yield (
            _with(left, args=[*left.args[:-1], ast.BinOp(left.args[-1], node.op, node.right)]),
            0.7,
        )


def _calls(scope: Scope, node: ast.Call) -> Iterator[tuple[str, float]]:
    name, arguments, text = called_name(node), node.args, scope.text(node)
    if name == "print":
        return
    if name in ("sort", "sorted") and all(each.arg != "reverse" for each in node.keywords):
        descending = ast.keyword("reverse", ast.Constant(True))
        yield _with(node, keywords=[*node.keywords, descending]), 1
    given = [scope.text(argument) for argument in arguments]
    named_alike = map(str.__eq__, parameters_of(scope.program).get(name, []), given)
    is_in_order = sum(named_alike) >= min(len(given), 2)
    yield from ((_with(node, args=each), 0.1 if is_in_order else 1) for each in _swapped(arguments))
    if name in ("randint", "randrange", "range"):  # A fixed bound, for one that moves.
        for at, counter, rest in product(range(len(arguments)), scope.counters, ("", " + 1")):
            bound = ast.parse(counter + rest, mode="eval").body
            yield _with(node, args=[*arguments[:at], bound, *arguments[at + 1 :]]), 0.7
    for at, argument in enumerate(arguments):
        yield (
            _with(node, args=[*arguments[:at], *arguments[at + 1 :]]),
            1.5 if scope.text(argument) == "self" else 0.3,
        )
    yield from (
        (_with(node, keywords=[k for k in node.keywords if k is not gone]), 0.5)
        for gone in node.keywords
    )
    if len(arguments) == 1:
        (only,) = arguments
        yield f"({scope.text(only)})", 0.3
        yield f"{scope.text(node.func)}[{scope.text(only)}]", 0.3
        if isinstance(only, ast.BinOp):  # len(a - 1), for len(a) - 1.
            yield (
                _with(only, left=ast.Call(node.func, [only.left], [])),
                1.2 if name == "len" else 0.4,
            )
        if isinstance(node.func, ast.Attribute):  # a.f(b), for b.f(a).
            yield f"{scope.text(only)}.{name}({scope.text(node.func.value)})", 0.3
    if isinstance(node.func, ast.Attribute) and not arguments:
        yield scope.text(node.func.value), 0.2
    if name == "len" or not text.endswith(")"):
        return
    extras = {
        "1": 1.2 if name in ("enumerate", "randint") else 0,
        "-1": 1.2 if name == "range" else 0,
        "0": 0.3,
    }
    wanted = parameter_names(scope.program).get(name, set())
    extras |= {variable: 1.2 if variable in wanted else 0.15 for variable in scope.variables}
    extras["None"] = 0.1
    members = members_of_classes(scope.program).get(scope.owner.name, {}) if scope.owner else {}
    for member, kind in members.items():
        if kind == "field" and (member in wanted or helper_fields(scope)):
            extras[f"self.{member}"] = 1.5 if member in wanted else 0.1
    for extra, weight in extras.items():
        added = ast.parse(extra, mode="eval").body
        yield _with(node, args=[*arguments, added]), weight
    if name in ("range", "randint", "randrange") and len(arguments) == 1:
        yield from ((_with(node, args=[ast.Constant(n), *arguments]), 0.9) for n in (0, 1))
        yield (
            _with(
                node, args=[ast.Constant(1), ast.BinOp(arguments[0], ast.Add(), ast.Constant(1))]
            ),
            0.6,
        )


def _swapped(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for at, (one, other) in enumerate(pairwise(items[:6])):
        yield [*items[:at], other, one, *items[at + 2 :]]


def _with(node: ast.expr, **changes: object) -> str:
    changed = copy.copy(node)
    vars(changed).update(changes)
    return ast.unparse(changed)
