"""The lines in which a model's function differs from the student's, as edits of the student's."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from autograder.source.edits import Edit
from autograder.staff.grade.borrowing.lines import Function, Line


class Difference(NamedTuple):
    """One line that is replaced, removed or added."""

    at: int  # The student's line, from 0. An added line goes above it.
    is_added: bool
    text: str  # Empty to remove the line.
    depth: int


Variant = tuple[Difference, ...]  # In the order of their lines.


def groups_of_differences(own: Function, model: Sequence[Line], minds_depth: bool) -> list[Variant]:
    """Each group is a run of neighbouring lines. Together they turn `own` into the model.

    Unless it `minds_depth`, lines that differ only in their margins count as the same.
    """
    old, new = (
        [(each.depth * int(minds_depth), each.words) for each in f] for f in (own.lines, model)
    )
    groups = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            shift = own.lines[i - 1].depth - model[j - 1].depth if i and j else 0
            groups.append(tuple(_paired(own.lines, i, i_end, model[j:j_end], shift)))
    return groups


def _paired(
    lines: list[Line], at: int, end: int, new: Sequence[Line], shift: int
) -> Iterator[Difference]:
    """Replace line by line. Where one side has more lines, the least alike are the odd ones."""
    waiting = list(new)
    while at < end or waiting:
        spare = (end - at) - len(waiting)
        if not waiting or (
            spare > 0 and _likeness(lines[at + 1], waiting[0]) > _likeness(lines[at], waiting[0])
        ):
            yield Difference(at, False, "", 0)
            at += 1
            continue
        is_added = at == end or (
            spare < 0 and _likeness(lines[at], waiting[1]) > _likeness(lines[at], waiting[0])
        )
        line = waiting.pop(0)
        yield Difference(at, is_added, line.text, max(line.depth + shift, 0))
        at += 0 if is_added else 1


def _likeness(one: Line, other: Line) -> float:
    shared = len({*one.words} & {*other.words}) / len({*one.words} | {*other.words})
    return shared + int(one.words[0] == other.words[0]) + 0.5 * int(one.depth == other.depth)


def varied(own: Function, variant: Variant) -> list[Line]:
    lines: list[Line] = []
    for at, line in enumerate([*own.lines, None]):
        here = [each for each in variant if each.at == at]
        lines += [Line(each.text, each.depth) for each in here if each.text]
        if line and all(each.is_added for each in here):
            lines.append(line)
    return lines


def is_well_formed(lines: list[Line]) -> bool:
    """Whether its blocks fit together, and each line can be reached."""
    heads: list[str] = [""]  # The first word of the last line, at each depth.
    is_open = False
    for line in lines:
        word = line.words[0]
        if line.depth > len(heads) - 1 or (is_open and line.depth != len(heads) - 1):
            return False
        above = heads[line.depth]
        if word in ("elif", "else") and above not in ("if", "elif", "for", "while", "except"):
            return False
        is_open = line.opens_a_block
        heads[line.depth :] = [word, ""] if is_open else [word]
    return bool(lines) and not is_open


def as_edits(own: Function, variant: Variant, source: str) -> list[Edit]:
    """From the last line up, so that each leaves the others' line numbers as they are."""
    physical = source.split("\n")
    margins = {line.depth: _margin(physical[line.first - 1]) for line in own.lines}
    step = margins[0].removeprefix(_margin(physical[own.node.lineno - 1]))

    def written(difference: Difference) -> str:
        known = max(depth for depth in margins if depth <= difference.depth)
        return margins[known] + step * (difference.depth - known) + difference.text

    edits = []
    for at in sorted({each.at for each in variant}, reverse=True):
        here = [each for each in variant if each.at == at]
        added = [each for each in here if each.is_added]
        for each in (each for each in here if not each.is_added):
            line, text = own.lines[at], written(each) if each.text else ""
            edits.append(Edit(line.first, line.first, line.last, text, 0, "borrowed"))
        if added:
            # Below the line above, which for the first is the docstring or the `def`.
            last = own.lines[at - 1].last if at else own.lines[0].first - 1
            text = "\n".join([physical[last - 1], *map(written, added)])
            # The line to look at is the statement that they follow, or the head of that block.
            outer = [line.first for line in own.lines[:at] if line.depth <= added[0].depth]
            named = outer[-1] if at else own.node.lineno
            edits.append(Edit(named, last, last, text, 0, "insert" if at else "opening"))
    return edits


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
