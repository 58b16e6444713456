"""Conditions that can never be true, or never false.

One is tried with every value of its numbers that could make a difference.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from autograder.common import syntax
from autograder.source.edits.expressions import is_bare_value
from autograder.source.faults.fault import Fault, Reading, shown
from autograder.source.program import Program
from autograder.source.queries import called_name

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_MOST_TRIES, _LONGEST_CHAIN = 3000, 12
Needs = list[tuple[ast.expr, bool]]  # Tests, each with the answer that it is to give.


def condition_faults(reading: Reading) -> Iterator[Fault]:
    for node in reading.statements[:500]:
        if not isinstance(node, ast.If | ast.While) or isinstance(node.test, ast.Constant):
            continue
        test, line = node.test, node.lineno
        if (value := _bare_value(test)) is not None:
            yield reading.fault("or-value", value.lineno, line, value=shown(value))
        elif not is_possible(reading, [(test, True)]):
            yield reading.fault("never-true", line, test=shown(test))
        elif not is_possible(reading, [(test, False)]):
            yield reading.fault("always-true", line, test=shown(test))
        elif above := _tests_above(reading, node):
            needs = [*((each, False) for each in above), (test, True)]
            if not is_possible(reading, needs):
                yield reading.fault("taken-above", line, above[0].lineno, test=shown(test))


def _tests_above(reading: Reading, node: ast.stmt) -> list[ast.expr]:
    """Those of the `if` and each `elif` that this `elif` follows."""
    tests: list[ast.expr] = []
    while isinstance(above := reading.parents[node], ast.If) and above.orelse == [node]:
        tests.insert(0, above.test)
        node = above
    return tests[-_LONGEST_CHAIN:]


def _bare_value(test: ast.expr) -> ast.expr | None:
    for node in ast.walk(test):
        if isinstance(node, ast.BoolOp) and isinstance(node.values[0], ast.Compare):
            for value in node.values[1:]:
                if is_bare_value(value):
                    return value
    return None


def is_possible(reading: Reading, needs: Needs) -> bool:
    """True unless it is shown that no values give these answers."""
    terms = _Terms(_constants_of(reading.program))
    tests = [(terms.test(test), wanted) for test, wanted in needs]
    # Where a length is compared, the numbers are positions or counts.
    is_whole = any(name.startswith("len(") for name in terms.numbers)
    gaps = range(-len(terms.numbers), len(terms.numbers) + 1)
    step = 1 if is_whole else 1 / 8
    points = sorted({fixed + gap * step for fixed in terms.fixed | {0} for gap in gaps})
    choices: list[list[Any]] = [
        [each for each in points if each >= 0 or not name.startswith("len(")]
        for name in terms.numbers
    ]
    choices += [[True, False] for _ in terms.truths]
    for tries, values in enumerate(product(*choices)):
        named = dict(zip([*terms.numbers, *terms.truths], values, strict=True))
        if tries == _MOST_TRIES or all(test(named) == wanted for test, wanted in tests):
            return True
    return False


@lru_cache(maxsize=2)
def _constants_of(program: Program) -> dict[str, int]:
    """Those of every module and class. A name that has two values is left out."""
    values: dict[str, set[int]] = {}
    for body in map(syntax.body_of, program.sources.values()):
        for block in (body, *(node.body for node in body if isinstance(node, ast.ClassDef))):
            for name, value in syntax.whole_number_constants(block).items():
                values.setdefault(name, set()).add(value)
    return {name: each.pop() for name, each in values.items() if len(each) == 1}


class _Terms:
    """Turns tests into functions of what is unknown in them."""

    def __init__(self, constants: dict[str, int]) -> None:
        self._constants = constants
        self.numbers: dict[str, None] = {}
        self.truths: dict[str, None] = {}  # Whatever is not a comparison of numbers.
        self.fixed: set[float] = set()
        self._texts: dict[str, int] = {}

    def test(self, node: ast.expr) -> Callable[[dict[str, Any]], bool]:
        match node:
            case ast.BoolOp(joint, values):
                tests, join = (
                    list(map(self.test, values)),
                    all if isinstance(joint, ast.And) else any,
                )
                return lambda named: join(each(named) for each in tests)
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.test(operand)
                return lambda named: not inner(named)
            case ast.Compare(left, signs, rest) if self._can_compare(node):
                terms = [self._number(each) for each in (left, *rest)]
                steps = list(zip(signs, terms, terms[1:], strict=False))
                return lambda named: all(
                    _COMPARISONS[type(sign)](named.get(a, a), named.get(b, b))
                    for sign, a, b in steps
                )
        name = f"truth of {self._name(node)}"
        self.truths[name] = None
        return lambda named: bool(named[name])

    def _can_compare(self, node: ast.Compare) -> bool:
        sides = (node.left, *node.comparators)
        has_text = any(isinstance(getattr(side, "value", 0), str) for side in sides)
        signs = (ast.Eq, ast.NotEq) if has_text else _COMPARISONS
        is_a_setting = all(self._fixed_value(side) is not None for side in sides)
        return all(type(sign) in signs for sign in node.ops) and not is_a_setting

    def _fixed_value(self, node: ast.expr) -> float | None:
        match node:
            case ast.Constant(int(value) | float(value)) if abs(value) < 1e9:
                return value
            case ast.Constant(str(text)):  # Each text stands for a number of its own.
                return 1e10 + 100 * self._texts.setdefault(text, len(self._texts))
            case ast.Name(name) | ast.Attribute(_, name):
                return self._constants.get(name)
        return None

    def _number(self, node: ast.expr) -> Any:
        """Its value, or its name if it is unknown."""
        if (value := self._fixed_value(node)) is not None:
            self.fixed.add(value)
            return value
        self.numbers[name := self._name(node)] = None
        return name

    def _name(self, node: ast.expr) -> str:
        """The same for the same code, unless it calls something that may answer differently."""
        for inner in ast.walk(node):
            name = called_name(inner)
            is_steady = name in ("len", "type") or name.startswith(("get_", "is_"))
            if isinstance(inner, ast.NamedExpr) or (isinstance(inner, ast.Call) and not is_steady):
                return f"call {len(self.numbers) + len(self.truths)}"
        text = syntax.text_of(node)
        return text if called_name(node) == "len" or not text.startswith("len(") else f"({text})"
