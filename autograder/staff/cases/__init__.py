"""The tables of cases that an assignment's cases/ folder makes, and what keeps them secret.

A kit gets the public ones. `grade` makes hidden ones of the same kinds from the course's seed.
"""

import json
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from autograder.assignment.catalogue import Tables
from autograder.assignment.folder import Assignment
from autograder.checking.check_run import HiddenCases
from autograder.common.errors import UsageError, suggestion, where_raised


@cache
def definitions(assignment: Assignment) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for path in sorted(assignment.folder.glob("cases/*.py")):
        found |= vars(assignment.import_code(f"cases.{path.stem}"))
    return found


def _makers(assignment: Assignment) -> dict[str, Callable[[Random, bool], Tables]]:
    """A part that needs tables has a function `<part>_cases(rng, public)` in any module there."""
    makers = {}
    for name, make in definitions(assignment).items():
        if name.endswith("_cases") and not name.startswith("_") and hasattr(make, "__code__"):
            part = name.removesuffix("_cases")
            if part not in assignment.parts:
                advice = suggestion(part, assignment.parts)
                raise UsageError(f"{place_of(make)}: there is no part called {part}. {advice}")
            makers[part] = make
    return makers


def place_of(function: Any) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def _made(assignment: Assignment, part: str, seed: str, public: bool) -> Tables:
    if (make := _makers(assignment).get(part)) is None:
        return {}
    try:
        tables = make(Random(f"{seed} {part}"), public)
        json.dumps(tables)
    except Exception as error:
        raise UsageError(where_raised(error, assignment.folder)) from None
    if not isinstance(tables, dict):
        raise UsageError(
            f'{place_of(make)}: return the tables by name, as in {{"amounts": [1, 2]}}.'
        )
    return tables


def public_cases(assignment: Assignment, part: str) -> Tables:
    return _made(assignment, part, "public", True)


@cache
def hidden_cases(assignment: Assignment, seed: str | None) -> HiddenCases:
    return {part: _made(assignment, part, f"hidden {seed}", False) for part in _makers(assignment)}


def template_values(assignment: Assignment) -> dict[str, Any]:
    """What docstrings, lessons, titles and advice may name: the constants, and the author's own."""
    own = definitions(assignment).get("TEMPLATE_VALUES", {})
    return {**assignment.table("outline")["named_values"], **assignment.constants, **own}
