"""The pieces of code that `quiz` and `oral` run on a part, to ask about what happens."""

import ast
import re
import textwrap
from collections.abc import Iterable
from random import Random

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.checking.examples import call_of
from autograder.common import syntax
from autograder.common.errors import UsageError, where_raised
from autograder.staff.cases import definitions, place_of

_EXAMPLE = re.compile(r"Examples?: (.+?\)) (?:is|returns|gives) ")


def quiz_calls(assignment: Assignment, part: str, seed: str) -> list[str]:
    """From `<part>_quiz(rng)` in cases/. Without that, from its checks and its docstrings."""
    if (make := definitions(assignment).get(f"{part}_quiz")) is None:
        return _public_calls(assignment, part)
    try:
        codes = [textwrap.dedent(code).strip() for code in make(Random(f"{seed} {part}"))]
    except Exception as error:
        raise UsageError(where_raised(error, assignment.folder)) from None
    for code in codes:
        if not _ends_with_a_value(code):
            raise UsageError(
                f"{place_of(make)}: {code!r} must be Python code whose last line gives a value."
            )
    return _different(codes)


def _public_calls(assignment: Assignment, part: str) -> list[str]:
    examples = _EXAMPLE.findall(default_course(assignment).starter(part))
    codes = filter(_ends_with_a_value, [*assignment.table("recorded"), *examples])
    own = set(assignment.parts[part].defines)
    about_it = (code for code in codes if own.intersection(re.findall(r"\w+", code)))
    return _different(about_it)


def _different(codes: Iterable[str]) -> list[str]:
    """Of two that differ only in their quotes or layout, the first."""
    found: dict[str, str] = {}
    for code in codes:
        found.setdefault(ast.unparse(ast.parse(code)), _one_to_a_line(code))
    return list(found.values())


def _ends_with_a_value(code: str) -> bool:
    return any(isinstance(node, ast.Expr) for node in syntax.body_of(code)[-1:])


def _one_to_a_line(code: str) -> str:
    return call_of(code).code if any(node.col_offset for node in syntax.body_of(code)) else code
