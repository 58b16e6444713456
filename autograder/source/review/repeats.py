"""Branches that all do the same, and lines that stand in several places."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from autograder.common import syntax
from autograder.source.faults.conditions import is_possible
from autograder.source.faults.fault import Reading
from autograder.source.faults.flow import can_finish
from autograder.source.review.suggestion import (
    Suggestion,
    is_elif,
    is_own,
    lines_of,
    listed,
    suggest,
)

_LONGEST_RUN, _MOST_BRANCHES = 6, 12
# A helper is worth its `def` line once it saves this many statements.
_STATEMENTS_SAVED = 4
_REACH_OBJECTS = ast.Call | ast.Attribute | ast.Subscript
Run = tuple[Reading, list[ast.stmt]]


def repeated_branches(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    """Two short ones are let through, since a rule to a branch often reads best."""
    for reading in readings:
        for row in (each for each in _rows_of_branches(reading) if len(each) > 1):
            for _, group in groupby(row, lambda branch: _text_of(branch.body)):
                same = list(group)[:_MOST_BRANCHES]
                size = len(syntax.all_statements(same[0].body))
                if (len(same) > 2 or (len(same) == 2 and size > 1)) and _at_most_one(reading, same):
                    starts = [branch.lineno for branch in same]
                    covered = {*starts, *(n for branch in same for n in lines_of(*branch.body))}
                    yield suggest(
                        reading, "repeated-branches", starts[0], covered, at=listed(starts)
                    )


def _rows_of_branches(reading: Reading) -> Iterator[list[ast.If]]:
    """Each `if` with its `elif`s, and each row of plain `if`s."""
    for node in reading.statements:
        if isinstance(node, ast.If) and not is_elif(reading, node):
            row = [node]
            while len(row[-1].orelse) == 1 and isinstance(row[-1].orelse[0], ast.If):
                row.append(row[-1].orelse[0])
            yield row
    for block in _blocks(reading):
        for _, group in groupby(block, lambda node: isinstance(node, ast.If) and not node.orelse):
            yield [node for node in group if isinstance(node, ast.If) and not node.orelse]


def _at_most_one(reading: Reading, branches: list[ast.If]) -> bool:
    """Only then would one branch do the work of them all."""
    if is_elif(reading, branches[1]) or not can_finish(branches[0].body):
        return True
    inside = [node for each in branches[0].body for node in ast.walk(each)]
    changed = {node.id for node in inside if isinstance(node, ast.Name) and _is_stored(node)}
    tested = [node for branch in branches for node in ast.walk(branch.test)]
    if any(isinstance(node, ast.Name) and node.id in changed for node in tested):
        return False
    # The body may change what a call or a field gives, as a push changes a length.
    may_change_objects = any(isinstance(n, _REACH_OBJECTS) for n in inside)
    if may_change_objects and any(isinstance(n, _REACH_OBJECTS) for n in tested):
        return False
    pairs = combinations(branches, 2)
    return not any(is_possible(reading, [(a.test, True), (b.test, True)]) for a, b in pairs)


def _is_stored(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


def repeated_blocks(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    runs: dict[str, list[Run]] = {}
    starts = Counter(
        _start_of(reading, node) for reading in readings for node in reading.statements
    )
    for reading in readings:
        for block in _blocks(reading):
            texts = [
                _text_of([node])
                if starts[_start_of(reading, node)] > 1 and is_own(reading, node.lineno)
                else ""
                for node in block
            ]
            for start in range(len(block)):
                for end in range(start + 1, min(start + _LONGEST_RUN, len(block)) + 1):
                    if not texts[end - 1]:
                        break
                    key = "\n".join(texts[start:end])
                    runs.setdefault(key, []).append((reading, block[start:end]))
    best = max(map(_without_overlaps, runs.values()), key=_saved, default=[])
    if best and _saved(best) >= _STATEMENTS_SAVED:
        reading, first = best[0]
        covered = lines_of(*(node for _, run in best for node in run))
        yield suggest(
            reading,
            "repeated-block",
            first[0].lineno,
            covered,
            last=first[-1].end_lineno,
            again=listed([run[0].lineno for _, run in best[1:]]),
            lines_word="line" if len(best) == 2 else "lines",
        )


def _start_of(reading: Reading, node: ast.stmt) -> str:
    """Enough to tell most statements apart, and far quicker to get than their whole text."""
    return "".join(reading.program.line((reading.module, node.lineno)).split())[:12]


def _without_overlaps(runs: list[Run]) -> list[Run]:
    kept: list[Run] = []
    for reading, run in sorted(runs, key=lambda each: each[1][0].lineno):
        if not kept or run[0].lineno > (kept[-1][1][-1].end_lineno or 0):
            kept.append((reading, run))
    return kept


def _saved(runs: list[Run]) -> int:
    """How many statements are copies. Lines that can leave their function cannot be a helper."""
    if len(runs) < 2:
        return 0
    inside = syntax.all_statements(runs[0][1])
    leaves = any(isinstance(node, ast.Return | ast.Break | ast.Continue) for node in inside)
    is_only_a_guard = len(inside) == 2 and isinstance(inside[1], ast.Raise)
    only_sets_up = all(isinstance(node, ast.Assign | ast.AnnAssign) for node in inside)
    uses_helpers = len(inside) == 2 and all(map(_calls_own_method, inside))
    if leaves or is_only_a_guard or only_sets_up or uses_helpers or len(inside) < 2:
        return 0
    return len(inside) * (len(runs) - 1)


def _calls_own_method(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self")))):
            return True
    return False


def _blocks(reading: Reading) -> list[list[ast.stmt]]:
    owners = (reading.function, *reading.statements)
    return [block for owner in owners for block in syntax.blocks_of(owner)]


def _text_of(block: list[ast.stmt]) -> str:
    return "\n".join(ast.unparse(node) for node in block if not syntax.is_docstring(node))
