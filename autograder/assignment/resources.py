"""Finds the data files, in a checkout, an installed wheel or a student kit."""

from functools import cache
from pathlib import Path

from autograder.assignment.parts import GIVEN_MODULES

PACKAGE = Path(__file__).resolve().parent.parent
DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
CARDS = DATA / "cards.txt"
SOLUTIONS = DATA / "solutions"
IS_STAFF = (PACKAGE / "staff").is_dir()
COMMAND = "cardlab" if IS_STAFF else "python -m autograder"
# A kit has only the given and provided modules, and keeps them apart from the student's copies.
OUR_MODULES = SOLUTIONS / "blackjack" if IS_STAFF else DATA / "given"


@cache
def our_module(name: str) -> str:
    return (OUR_MODULES / f"{name}.py").read_text(encoding="utf-8")


def given_modules(provided: tuple[str, ...] = ()) -> dict[str, str]:
    return {name: our_module(name) for name in (*GIVEN_MODULES, *provided)}
