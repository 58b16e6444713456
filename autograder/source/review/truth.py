"""True and False, reached by a longer way than they need."""

import ast
from collections.abc import Iterator, Sequence

from autograder.common import syntax
from autograder.source.faults.fault import Reading, shown
from autograder.source.queries import called_name, dotted_name
from autograder.source.review.suggestion import Suggestion, is_elif, is_own, lines_of, suggest
from autograder.source.review.tasks import starter_of

_BUILT_IN_TESTS = ("isinstance", "any", "all", "bool", "startswith", "endswith", "isdigit")
_MOST_LINKS = 3  # From a variable to what it was given, and so on.


def long_truth_tests(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for node in reading.nodes:
            match node:
                case ast.Compare(left, _, [ast.Constant(bool())]) if _plainly(node)[0] is left:
                    if is_own(reading, node.lineno) and _is_truth(reading, left):
                        details = {"value": shown(left), "test": shown(node)}
                        details["plain"] = _shortest(reading, node, True)
                        yield suggest(reading, "compared-with-true", node.lineno, (), **details)
                case ast.If(test, [ast.Assign([target], ast.Constant(bool(value)))]):
                    opposite = f"{ast.unparse(target)} = {not value}"
                    is_whole = _else_of(node) == [opposite] and not is_elif(reading, node)
                    if is_whole and _is_truth(reading, test):
                        plain = f"{shown(target)} = {_shortest(reading, test, value)}"
                        yield suggest(
                            reading, "if-stores-truth", node.lineno, lines_of(node), plain=plain
                        )
                case ast.If(test, [ast.Return(ast.Constant(bool(value)))]):
                    other = _otherwise(reading, node)
                    if _returns(other, not value) and _is_truth(reading, test):
                        covered, plain = lines_of(node, *other), _shortest(reading, test, value)
                        yield suggest(
                            reading, "if-returns-truth", node.lineno, covered, plain=plain
                        )


def _plainly(test: ast.expr) -> tuple[ast.expr, bool]:
    """What a test asks about, and whether it wants that to be true."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand, False
        case ast.Compare(left, [ast.Eq() | ast.Is()], [ast.Constant(bool(value))]):
            return left, value
        case ast.Compare(left, [ast.NotEq() | ast.IsNot()], [ast.Constant(bool(value))]):
            return left, not value
    return test, True


def _shortest(reading: Reading, test: ast.expr, wanted: bool) -> str:
    """Code that is True just when the test gives what is wanted."""
    subject, is_kept = _plainly(test)
    if not _is_truth(reading, subject):
        subject, is_kept = test, True
    if is_kept == wanted:
        return ast.unparse(subject)
    return (
        f"not ({ast.unparse(subject)})"
        if isinstance(subject, ast.Compare)
        else ast.unparse(ast.UnaryOp(ast.Not(), subject))
    )


def _else_of(node: ast.If) -> list[str]:
    """Its `else`, or an `elif` that asks just the opposite."""
    block = node.orelse
    if len(block) == 1 and isinstance(block[0], ast.If) and not block[0].orelse:
        (one, wanted), (other, opposite) = _plainly(node.test), _plainly(block[0].test)
        if ast.unparse(one) == ast.unparse(other) and wanted != opposite:
            block = block[0].body
    return [ast.unparse(each) for each in block]


def _otherwise(reading: Reading, node: ast.If) -> list[ast.stmt]:
    """What runs if the test is false. Empty if this is the last of several tests in a row."""
    parent = reading.parents[node]
    block = next(each for each in syntax.blocks_of(parent) if node in each)
    at = block.index(node)
    if is_elif(reading, node) or (at and isinstance(block[at - 1], ast.If)):
        return []
    return node.orelse or block[at + 1 :]


def _returns(block: list[ast.stmt], value: bool) -> bool:
    match block:
        case [ast.Return(ast.Constant(bool(returned)))]:
            return returned == value
    return False


def _is_truth(reading: Reading, node: ast.expr, links: int = 0) -> bool:
    """Is it always True or False? For a value such as None, `not x` differs from `x == False`."""
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
        case ast.BoolOp(_, values):
            return all(_is_truth(reading, each, links) for each in values)
        case ast.Call():
            return called_name(node) in (*_BUILT_IN_TESTS, *_tests_of_the_lab(reading))
        case ast.Name(name) if links < _MOST_LINKS:
            given = _values_given(reading, name)
            inner = (n for n in reading.nodes if isinstance(n, ast.arg | ast.Global | ast.Nonlocal))
            if any(name in getattr(n, "names", [getattr(n, "arg", "")]) for n in inner):
                return False  # It may be another scope's variable.
            parameters = (n for n in ast.walk(reading.function.args) if isinstance(n, ast.arg))
            parameter = next((each for each in parameters if each.arg == name), None)
            if parameter and syntax.text_of(parameter.annotation or ast.Pass()) != "bool":
                return False
            are_truths = all(_is_truth(reading, each, links + 1) for each in given)
            return are_truths and bool(given or parameter)
        case ast.Attribute(ast.Name("self")) if links < _MOST_LINKS and reading.owner:
            methods = (n for n in reading.owner.body if isinstance(n, ast.FunctionDef))
            setters = [Reading(reading.program, reading.module, reading.owner, n) for n in methods]
            stored = [(r, value) for r in setters for value in _values_given(r, ast.unparse(node))]
            return bool(stored) and all(_is_truth(r, v, links + 1) for r, v in stored)
    return False


def _values_given(reading: Reading, target: str) -> list[ast.expr]:
    """Where it is set in any way but a plain `=`, None stands for the value."""
    found = []
    for node in reading.nodes:
        if isinstance(getattr(node, "ctx", None), ast.Store) and dotted_name(node) == target:
            parent = reading.parents[node]
            value = parent.value if isinstance(parent, ast.Assign | ast.AnnAssign) else None
            found.append(value or ast.Constant(None))
    return found


def _tests_of_the_lab(reading: Reading) -> list[str]:
    """The functions that the starters promise to return a bool."""
    starters = (starter_of(reading.program, module) for module in reading.program.sources)
    return [
        node.name
        for starter in starters
        for node in syntax.all_statements(syntax.body_of(starter))
        if isinstance(node, ast.FunctionDef) and getattr(node.returns, "id", "") == "bool"
    ]
