"""Lines that can never run, a loop that never repeats, and a `return` on only some paths."""

import ast
from collections.abc import Iterator

from autograder.common import syntax
from autograder.source.faults.conditions import is_possible
from autograder.source.faults.fault import Fault, Reading

_EXITS = ast.Return | ast.Raise | ast.Break | ast.Continue


def flow_faults(reading: Reading) -> Iterator[Fault]:
    for owner in (reading.function, *reading.statements):
        for block in syntax.blocks_of(owner):
            yield from _unreachable(reading, block)
        if isinstance(owner, ast.For | ast.While) and _never_repeats(owner):
            last = max(n.lineno for n in syntax.all_statements(owner.body) if isinstance(n, _EXITS))
            yield reading.fault("one-round", last, owner.lineno, at=owner.lineno)
    needs_a_value = returns_a_value(reading.function) and not _may_return_none(reading.function)
    if needs_a_value and (test := _test_without_else(reading, reading.function.body)):
        yield reading.fault("some-paths", test.lineno)


def _unreachable(reading: Reading, block: list[ast.stmt]) -> Iterator[Fault]:
    for at, node in enumerate(block):
        if not can_finish([node]):
            # A spare `return` or `pass` at the end does no harm.
            lost = [each for each in block[at + 1 :] if not _is_spare(each)]
            if lost and not _is_todo(node):
                # A lone `return` is likelier to be misplaced than the lines that it cuts off.
                if isinstance(node, _EXITS):
                    yield reading.fault("cuts-off", node.lineno, at=lost[0].lineno)
                else:
                    yield reading.fault("unreachable", lost[0].lineno, node.lineno, at=node.lineno)
            return


def _is_spare(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return):
        return node.value is None or syntax.text_of(node.value) == "None"
    return isinstance(node, ast.Pass | ast.Break | ast.Continue | ast.Raise) or syntax.is_docstring(
        node
    )


def _is_todo(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) and "NotImplementedError" in syntax.text_of(node)


def can_finish(block: list[ast.stmt]) -> bool:
    """Whether the line after this block can come next."""
    for node in block:
        if isinstance(node, _EXITS):
            return False
        if isinstance(node, ast.If) and not (can_finish(node.body) or can_finish(node.orelse)):
            return False
    return True


def _never_repeats(loop: ast.For | ast.While) -> bool:
    """A loop with no test in it may be meant to take only the first item."""
    inside = syntax.all_statements(loop.body)
    if any(isinstance(node, ast.Continue) for node in inside) or can_finish(loop.body):
        return False
    return len(inside) > 1 and not any(map(_is_todo, inside))


def returns_a_value(function: ast.FunctionDef) -> bool:
    inner = [n for n in syntax.all_statements(function.body) if isinstance(n, ast.FunctionDef)]
    elsewhere = {each for node in inner for each in syntax.all_statements(node.body)}
    own = (node for node in syntax.all_statements(function.body) if node not in elsewhere)
    return any(isinstance(node, ast.Return) and not _is_spare(node) for node in own)


def _may_return_none(function: ast.FunctionDef) -> bool:
    promised = [ast.get_docstring(function) or "", syntax.text_of(function.returns or ast.Pass())]
    return any("None" in text or "Optional" in text for text in promised)


def _test_without_else(reading: Reading, block: list[ast.stmt]) -> ast.If | None:
    """The last `if` of the function, if it returns a value and can also be passed by."""
    *before, last = block
    # Several tests, or earlier returns, may between them cover every case that can happen.
    if any(isinstance(node, ast.Return) for node in syntax.all_statements(before)):
        return None
    if not isinstance(last, ast.If) or last.orelse or can_finish(last.body):
        return None
    return last if is_possible(reading, [(last.test, False)]) else None
