"""Inputs and expected values for the checks, worked out by models that are not the solutions.

The build stores the public ones as tables, so that a kit holds no working scorer, stack or
shuffle. `grade` makes hidden ones of the same kinds from the course's seed.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from autograder.assignment.parts import PARTS
from autograder.grading.check_run import HiddenCases


def _cases(seed: str, public: bool) -> HiddenCases:
    """A part that needs tables has a function `<part>_cases(rng, public)` in any module here."""
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    makers = {p: make for p in PARTS for m in modules if (make := getattr(m, f"{p}_cases", None))}
    return {part: make(Random(f"{seed} {part}"), public) for part, make in makers.items()}


def public_cases() -> HiddenCases:
    return _cases("public", True)


@cache
def hidden_cases(seed: str | None) -> HiddenCases:
    return _cases(f"hidden {seed}", False)
