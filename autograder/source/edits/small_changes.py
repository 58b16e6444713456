"""Changes to one line of right code that are easy to see, and easy to follow on paper."""

import ast
import copy
from collections.abc import Iterator

from autograder.source.edits.context import Edit
from autograder.source.edits.expressions import OPERATORS
from autograder.source.faults.fault import Reading
from autograder.source.queries import is_in_print

_LEAST_WEIGHT = 0.7  # Of a slip in an operator. Rarer ones make odd questions.


def small_changes(reading: Reading) -> Iterator[Edit]:
    source = reading.program.sources[reading.module]
    lines = source.split("\n")
    for node in reading.nodes:
        if not isinstance(node, ast.expr | ast.AugAssign) or node.lineno != node.end_lineno:
            continue
        texts = list(_in_its_place(node))
        is_in_a_message = reading.is_inside(node, ast.Raise, ast.JoinedStr)
        if texts and not is_in_a_message and not is_in_print(source, node.lineno):
            line = lines[node.lineno - 1].encode()  # A node's columns count bytes.
            start, end = line[: node.col_offset].decode(), line[node.end_col_offset :].decode()
            for text in texts:
                yield Edit(node.lineno, node.lineno, node.lineno, f"{start}{text}{end}", 1)


def _in_its_place(node: ast.expr | ast.AugAssign) -> Iterator[str]:
    match node:
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield from (str(other) for other in (value + 1, value - 1) if other >= 0)
        case ast.UnaryOp(ast.Not(), operand):
            yield ast.unparse(operand)
        case ast.Compare(_, signs):
            for at, sign in enumerate(signs):
                for other in _others(sign):
                    yield _with(node, "ops", [*signs[:at], other, *signs[at + 1 :]])
        case ast.BinOp(op=sign) | ast.BoolOp(op=sign) | ast.AugAssign(op=sign):
            yield from (_with(node, "op", other) for other in _others(sign))


def _others(sign: ast.AST) -> list[ast.AST]:
    swaps = OPERATORS.get(type(sign), {})
    return [kind() for kind, weight in swaps.items() if weight >= _LEAST_WEIGHT]


def _with(node: ast.AST, field: str, value: object) -> str:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return ast.unparse(changed)
