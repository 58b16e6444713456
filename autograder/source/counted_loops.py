"""Makes `while` loops count their rounds, so that a worker can stop an endless one with no clock.

The count is part of the loop's condition, so line numbers and traces stay as they were.
"""

import ast

# The worker looks at the last few rounds of every so many. No loop of a usual check is that long.
PERIOD, ROUNDS_LOOKED_AT = 8192, 32
PERIOD_IN_AN_EDIT = 256  # Many edits that we try are endless.
LOOK = "__look_at_loop__"
_LEAVES_THE_FRAME = (ast.Yield, ast.YieldFrom, ast.Await, ast.Import, ast.ImportFrom)


def count_rounds(tree: ast.Module, period: int = PERIOD) -> None:
    """Changes the tree. It uses no recursion, as a student's expression may be very deep."""
    blocks = [
        block
        for node in ast.walk(tree)
        for field in ("body", "orelse", "finalbody")
        if isinstance(block := getattr(node, field, None), list)
    ]
    loops = [(block, loop) for block in blocks for loop in block if isinstance(loop, ast.While)]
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


def _put_at(node: ast.AST, place: ast.expr) -> None:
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
