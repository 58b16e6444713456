"""Finds hand-ins whose code is alike, apart from names, comments, layout and order.

Code becomes a string of tokens, and hand-ins are compared by the runs of it that they share.
Runs from the starters and the lessons are left out, as are those that many in the class have.
"""

import ast
import builtins
import keyword
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pygments import token
from pygments.lexers.python import PythonLexer

from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import Assignment
from autograder.common import syntax
from autograder.common.syntax import text_of
from autograder.source.program import Program, solution_of
from autograder.staff.marks.results import Likeness

REFERENCE = "reference"
_RUN = 16  # Tokens' characters. A name is one character.
_LEAST_SHARE, _LEAST_RUNS = 2 / 3, 90
# Plain work has few runs of its own, and honest students can share most of those by chance.
_PLAIN_RUNS, _LEAST_SHARE_IF_PLAIN = 300, 0.9
# Of one part of the solutions. It is higher, as what is common is not left out there.
_LEAST_SHARE_OF_REFERENCE = 0.75
_LEAST_RUNS_OF_REFERENCE = 150  # Honest students write the shortest parts just as we did.
_COMMON_SHARE, _FEWEST_COMMON = 0.1, 6
_MOST_LISTED, _LONGEST_FUNCTION = 3, 20_000
_NAME = re.compile(r"""(?<![\w\\!])(?!__)[A-Za-z_]\w*\b(?!['"])""")
_DEF = re.compile(r"([ \t]*)def\s")
_LEXER = PythonLexer()
_PYTHONS_OWN = {*keyword.kwlist, *keyword.softkwlist, *dir(builtins), "self", "cls"}


class Piece(NamedTuple):
    """One function."""

    module: str
    lines: tuple[int, int]
    tokens: str


Pieces = Sequence[Piece]


def pieces_of(program: Program, course: Course) -> Pieces:
    own = (
        m
        for m in program.sources
        if program.is_students(m) and (m not in program.parts or m in course.marked)
    )
    return [piece for module in own for piece in _pieces(module, program.sources[module])]


def _pieces(module: str, source: str) -> Iterator[Piece]:
    if isinstance(tree := syntax.parse(source), SyntaxError):
        yield from _pieces_of_broken(module, source)
        return
    members = (
        n for top in tree.body for n in (top.body if isinstance(top, ast.ClassDef) else [top])
    )
    for function in (node for node in members if isinstance(node, ast.FunctionDef)):
        body = [node for node in function.body if not syntax.is_docstring(node)]
        try:
            text = text_of(ast.Module(body, []))
        except syntax.TOO_COMPLEX:
            continue
        yield Piece(module, (function.lineno, function.end_lineno or 0), _tokens_of_body(text))


def _pieces_of_broken(module: str, source: str) -> Iterator[Piece]:
    """Each function is read alone, so that the starter's own are still known for what they are."""
    lines, first = source.split("\n"), 0
    while first < len(lines):
        if (start := _DEF.match(lines[first])) is None:
            first += 1
            continue
        next_statement = re.compile(rf"[ \t]{{0,{len(start[1])}}}[\w@]")
        ends = (at for at in range(first + 1, len(lines)) if next_statement.match(lines[at]))
        last = next(ends, len(lines))
        text = textwrap.dedent("\n".join(lines[first:last]))
        if isinstance(syntax.parse(text), SyntaxError):
            body = re.sub(r'(?s)""".*?"""', "", text[:_LONGEST_FUNCTION]).partition("\n")[2]
            tokens = _tokens_of_body(body)
        else:
            tokens = "".join(piece.tokens for piece in _pieces(module, text))
        yield Piece(module, (first + 1, last), tokens)
        first = last


def _tokens_of_body(text: str) -> str:
    """Line by line, because but for its names, most lines have been seen before."""
    text = text[:_LONGEST_FUNCTION]
    lines = _NAME.sub(lambda name: name[0] if name[0] in _PYTHONS_OWN else "x", text)
    return "".join(_tokens(line.strip()) for line in lines.split("\n"))


@lru_cache(maxsize=5000)
def _tokens(code: str) -> str:
    """Names, strings' contents, comments and spaces make no difference."""
    return "".join(_token(kind, text) for kind, text in _LEXER.get_tokens(code))


def _token(kind: Any, text: str) -> str:
    if kind in token.Text or kind in token.Comment:
        return ""
    if kind in token.String:
        return '"' if text in ("'", '"') else "S"
    if kind is token.Name or kind in token.Name.Function or kind in token.Name.Class:
        return "V"
    return text


@lru_cache(maxsize=2000)
def runs_in(tokens: str) -> frozenset[str]:
    starts = range(len(tokens) - _RUN + 1)
    return frozenset(sys.intern(tokens[start : start + _RUN]) for start in starts)


def _runs(pieces: Pieces) -> set[str]:
    return set().union(*(runs_in(piece.tokens) for piece in pieces))


@cache
def handed_out(assignment: Assignment) -> frozenset[str]:
    course = default_course(assignment)
    sources = [*map(course.starter, assignment.parts), *course.given_modules().values()]
    pieces = [piece for source in sources for piece in _pieces("", source)]
    examples = map(_tokens, assignment.table("lesson_code")["examples"])
    return frozenset(_runs(pieces).union(*map(runs_in, examples)))


def reference_pieces(course: Course) -> Pieces:
    return [
        piece
        for part in course.marked
        if part in course.points
        for piece in _solved(course.assignment, part)
    ]


@cache
def _solved(assignment: Assignment, part: str) -> Pieces:
    return list(_pieces(part, solution_of(default_course(assignment)).sources[part]))


def telling_runs(pieces: Mapping[str, Pieces], assignment: Assignment) -> dict[str, set[str]]:
    """Each student's runs, without those that were handed out or that many have."""
    runs = {student: _runs(own) - handed_out(assignment) for student, own in pieces.items()}
    # Copies of one hand-in count once, or a ring would hide itself. Not if they are half the class.
    counts, twins = Counter[str](), Counter(map(frozenset, runs.values()))
    for own, number in twins.items():
        counts.update(dict.fromkeys(own, number if 2 * number >= len(runs) else 1))
    too_many = max(_FEWEST_COMMON, _COMMON_SHARE * len(twins))
    common = {run for run, count in counts.items() if count >= too_many}
    return {student: own - common for student, own in runs.items()}


def likenesses(
    pieces: Mapping[str, Pieces], partners: Mapping[str, Sequence[str]], course: Course
) -> dict[str, list[Likeness]]:
    """`partners` handed in one piece of work together, so they are no copies of each other."""
    found = _alike(telling_runs(pieces, course.assignment), partners)
    parts = [part for part in course.marked if part in course.points]
    # However many copy the solutions, that does not make them common.
    reference = {
        part: _runs(_solved(course.assignment, part)) - handed_out(course.assignment)
        for part in parts
    }
    for student, own in pieces.items():
        if likeness := _like_the_solutions(_runs(own), reference):
            found[student].insert(0, likeness)
    return found


def _like_the_solutions(own: set[str], reference: dict[str, set[str]]) -> Likeness | None:
    """Each part is compared alone, so that a few pasted parts are not lost among the rest."""
    pasted = {
        part: runs
        for part, runs in reference.items()
        if runs and len(runs & own) >= _LEAST_SHARE_OF_REFERENCE * len(runs)
    }
    shared = sum(len(runs & own) for runs in pasted.values())
    in_a_small_course = _LEAST_SHARE_OF_REFERENCE * sum(map(len, reference.values()))
    if shared < max(_LEAST_RUNS, min(_LEAST_RUNS_OF_REFERENCE, in_a_small_course)):
        return None
    share = shared / sum(map(len, pasted.values()))
    return {"to": REFERENCE, "share": round(share, 2), "parts": list(pasted)}


def _alike(
    runs: dict[str, set[str]], partners: Mapping[str, Sequence[str]]
) -> dict[str, list[Likeness]]:
    """The share is of the smaller of the two, so that adding code hides nothing."""
    holders: dict[str, list[str]] = {}
    for student, own in runs.items():
        for run in own:
            holders.setdefault(run, []).append(student)
    found: dict[str, list[Likeness]] = {}
    for student, own in runs.items():
        shares = {}
        for other, shared in Counter(chain.from_iterable(map(holders.__getitem__, own))).items():
            if shared < _LEAST_RUNS or other == student or other in partners.get(student, ()):
                continue
            smaller = min(len(own), len(runs[other]))
            if shared / smaller >= (
                _LEAST_SHARE_IF_PLAIN if smaller < _PLAIN_RUNS else _LEAST_SHARE
            ):
                shares[other] = shared / smaller
        closest = sorted(shares, key=lambda other: (-shares[other], other))[:_MOST_LISTED]
        found[student] = [{"to": other, "share": round(shares[other], 2)} for other in closest]
    return found
