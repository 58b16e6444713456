"""Finds hand-ins whose code is alike, apart from names, comments, layout and order.

copydetect turns code into tokens and hashes their runs. What is ours is what to leave out: the
starters, the lessons, and whatever many in the class have written.
"""

import ast
import builtins
import importlib.util
import keyword
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from autograder.assignment.catalogue import public_cases
from autograder.assignment.course import Course
from autograder.assignment.parts import PARTS
from autograder.assignment.resources import given_modules, our_module
from autograder.assignment.starters import starter
from autograder.common import syntax
from autograder.feedback.results import Likeness, Result
from autograder.source.program import Program

REFERENCE = "reference"
_RUN = 16  # Tokens' characters. A name is one character.
_LEAST_SHARE, _LEAST_RUNS = 2 / 3, 90
# Plain work has few runs of its own, and honest students can share most of those by chance.
_PLAIN_RUNS, _LEAST_SHARE_IF_PLAIN = 300, 0.9
_LEAST_SHARE_OF_REFERENCE = 0.75  # Higher, as what is common is not left out there.
_COMMON_SHARE, _FEWEST_COMMON = 0.1, 6
_MOST_LISTED, _LONGEST_FUNCTION = 3, 20_000
_NAME = re.compile(r"""(?<![\w\\!])(?!__)[A-Za-z_]\w*\b(?!['"])""")
_PYTHONS_OWN = {*keyword.kwlist, *keyword.softkwlist, *dir(builtins), "self", "cls"}


class Piece(NamedTuple):
    """One function."""

    module: str
    lines: tuple[int, int]
    tokens: str


Pieces = Sequence[Piece]


@cache
def _copydetect() -> Any:
    """Its utils alone. The package's __init__ loads matplotlib, which takes half a second."""
    # Or numpy starts a busy thread for each core, for matrix products that we never ask for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "copydetect" not in sys.modules and (spec := importlib.util.find_spec("copydetect")):
        sys.modules["copydetect"] = importlib.util.module_from_spec(spec)
    return importlib.import_module("copydetect.utils")


def pieces_of(program: Program, course: Course) -> Pieces:
    own = (
        m
        for m in program.sources
        if program.is_students(m) and (m not in PARTS or m in course.marked)
    )
    return [piece for module in own for piece in _pieces(module, program.sources[module])]


def _pieces(module: str, source: str) -> Iterator[Piece]:
    if isinstance(tree := syntax.parse(source), SyntaxError):
        yield Piece(module, (1, source.count("\n") + 1), _tokens(source[:_LONGEST_FUNCTION]))
        return
    members = (
        n for top in tree.body for n in (top.body if isinstance(top, ast.ClassDef) else [top])
    )
    for function in (node for node in members if isinstance(node, ast.FunctionDef)):
        body = [node for node in function.body if not syntax.is_docstring(node)]
        try:
            text = ast.unparse(ast.Module(body, []))[:_LONGEST_FUNCTION]
        except syntax.TOO_COMPLEX:
            continue
        # Each line is now a whole statement. But for its names, most have been seen before.
        lines = _NAME.sub(lambda name: name[0] if name[0] in _PYTHONS_OWN else "x", text)
        tokens = "".join(_tokens(line.strip()) for line in lines.split("\n"))
        yield Piece(module, (function.lineno, function.end_lineno or 0), tokens)


@lru_cache(maxsize=5000)
def _tokens(code: str) -> str:
    return str(_copydetect().filter_code(code, "", "python")[0])


@lru_cache(maxsize=2000)
def runs_in(tokens: str) -> frozenset[int]:
    return frozenset(_copydetect().hashed_kgrams(tokens, _RUN).tolist())


def _runs(pieces: Pieces) -> set[int]:
    return set().union(*(runs_in(piece.tokens) for piece in pieces))


@cache
def handed_out() -> frozenset[int]:
    sources = [*map(starter, PARTS), *given_modules().values()]
    pieces = [piece for source in sources for piece in _pieces("", source)]
    examples = map(_tokens, public_cases("lesson_code")["examples"])
    return frozenset(_runs(pieces).union(*map(runs_in, examples)))


def reference_pieces(course: Course) -> Pieces:
    return [piece for part in course.marked if part in PARTS for piece in _solved(part)]


@cache
def _solved(part: str) -> Pieces:
    return list(_pieces(part, our_module(part)))


def telling_runs(pieces: Mapping[str, Pieces]) -> dict[str, set[int]]:
    """Each student's runs, without those that were handed out or that many have."""
    runs = {student: _runs(own) - handed_out() for student, own in pieces.items()}
    # Copies of one hand-in count once, or a ring would hide itself. Not if they are half the class.
    counts, twins = Counter[int](), Counter(map(frozenset, runs.values()))
    for own, number in twins.items():
        counts.update(dict.fromkeys(own, number if 2 * number >= len(runs) else 1))
    too_many = max(_FEWEST_COMMON, _COMMON_SHARE * len(twins))
    common = {run for run, count in counts.items() if count >= too_many}
    return {student: own - common for student, own in runs.items()}


def with_likeness(
    results: Sequence[Result], pieces: Mapping[str, Pieces], course: Course
) -> list[Result]:
    found = _alike(telling_runs(pieces))
    # However many copy the solutions, that does not make them common.
    reference = _runs(reference_pieces(course)) - handed_out()
    for student, own in pieces.items():
        shared = len(reference & _runs(own))
        if shared >= max(_LEAST_RUNS, _LEAST_SHARE_OF_REFERENCE * len(reference)):
            found[student].insert(0, {"to": REFERENCE, "share": round(shared / len(reference), 2)})
    return [
        {
            **r,
            "similar": [
                each for each in found[r["student"]] if each["to"] not in r.get("partners", ())
            ],
        }
        for r in results
    ]


def _alike(runs: dict[str, set[int]]) -> dict[str, list[Likeness]]:
    """The share is of the smaller of the two, so that adding code hides nothing."""
    import numpy

    students, having = list(runs), dict[int, list[int]]()
    for number, own in enumerate(runs.values()):
        for run in own:
            having.setdefault(run, []).append(number)
    holders = {run: numpy.array(numbers) for run, numbers in having.items() if len(numbers) > 1}
    sizes = numpy.array([len(own) or 1 for own in runs.values()])
    found: dict[str, list[Likeness]] = {student: [] for student in students}
    for number, (student, own) in enumerate(runs.items()):
        if lists := [holders[run] for run in own if run in holders]:
            shared = numpy.bincount(numpy.concatenate(lists), minlength=len(students))
            smaller = numpy.minimum(sizes, sizes[number])
            least = numpy.where(smaller < _PLAIN_RUNS, _LEAST_SHARE_IF_PLAIN, _LEAST_SHARE)
            shares = shared / smaller * (shared >= numpy.maximum(least * smaller, _LEAST_RUNS))
            shares[number] = 0
            for other in numpy.argsort(-shares, kind="stable")[:_MOST_LISTED]:
                if shares[other]:
                    found[student].append(
                        {"to": students[other], "share": round(float(shares[other]), 2)}
                    )
    return found
