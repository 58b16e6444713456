"""Makes code count its rounds and steps, so that a worker can stop and measure it with no clock.

Line numbers and traces stay as they were.
"""

import ast

from autograder.common.syntax import Function, all_statements, blocks_of, is_docstring

# The worker looks at the last few rounds of every so many. No loop of a usual check is that long.
PERIOD, ROUNDS_LOOKED_AT = 8192, 32
PERIOD_IN_AN_EDIT = 256  # Many edits that we try are endless.
LOOK, STEP = "__look_at_loop__", "__count_step__"
_STATEMENTS_IN_A_STEP = 8
_LEAVES_THE_FRAME = (ast.Yield, ast.YieldFrom, ast.Await, ast.Import, ast.ImportFrom)


def count_rounds(tree: ast.Module, period: int = PERIOD) -> None:
    """Changes the tree. It uses no recursion, as a student's expression may be very deep."""
    loops = [
        (block, loop) for _, block in _blocks(tree) for loop in block if isinstance(loop, ast.While)
    ]
    used = [_names_used(loop) for _, loop in loops]
    for (block, loop), names in zip(loops, used, strict=True):
        start, counting = ast.parse(
            f"rounds = 0\n(rounds := rounds + 1) % {period} < {period - ROUNDS_LOOKED_AT} "
            f"or {LOOK}(rounds, {names!r})"
        ).body
        for node in (*ast.walk(start), *ast.walk(counting)):
            if isinstance(node, ast.Name) and node.id == "rounds":
                node.id = f".rounds{loop.lineno}"  # No student can write this name.
            _put_at(node, loop.test)
        assert isinstance(counting, ast.Expr)
        loop.test = ast.copy_location(ast.BoolOp(ast.And(), [counting.value, loop.test]), loop.test)
        block.insert(block.index(loop), start)


def count_steps(tree: ast.Module) -> None:
    """Changes the tree. Each call, each round of a loop and every few statements are one step."""
    for owner, block in _blocks(tree):
        places = list(range(_STATEMENTS_IN_A_STEP, len(block), _STATEMENTS_IN_A_STEP))
        if isinstance(owner, Function | ast.For | ast.While) and block is owner.body:
            places.insert(0, int(is_docstring(block[0])))
        elif isinstance(owner, ast.Module | ast.ClassDef):
            continue
        for at in reversed(places):
            name = ast.Name(STEP, ast.Load())
            step = ast.Expr(ast.Call(name, [], []))
            for node in (name, step.value, step):
                _put_at(node, block[min(at, len(block) - 1)])
            block.insert(at, step)


def _blocks(tree: ast.Module) -> list[tuple[ast.AST, list[ast.stmt]]]:
    """Each list of statements, with what holds it."""
    owners = [
        tree,
        *(
            node
            for node in all_statements(tree.body)
            if hasattr(node, "body") or hasattr(node, "cases")
        ),
    ]
    return [(owner, block) for owner in owners for block in blocks_of(owner)]


def _put_at(node: ast.AST, place: ast.expr | ast.stmt) -> None:
    for name in ("lineno", "end_lineno"):
        setattr(node, name, place.lineno)
    for name in ("col_offset", "end_col_offset"):
        setattr(node, name, place.col_offset)


def _names_used(loop: ast.While) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The names that the loop reads, and those that it only adds to, as in `total += 1`.

    None if the loop can be ended from outside, as a generator's can.
    """
    nodes = list(ast.walk(loop))
    if any(isinstance(node, _LEAVES_THE_FRAME) for node in nodes):
        return None
    added_to = set()
    for node in nodes:
        match node:
            case ast.AugAssign(ast.Name() as name, ast.Add() | ast.Sub()):
                added_to.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append"))):
                added_to.add(name)
    read = {node.id for node in nodes if isinstance(node, ast.Name) and node not in added_to}
    return tuple(sorted(read)), tuple(sorted({name.id for name in added_to} - read))
