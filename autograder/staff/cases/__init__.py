"""Inputs and expected values for the checks, worked out by models that are not the solutions.

The build stores the public ones as tables, so that a kit holds no working scorer, stack or
shuffle. `grade` makes hidden ones of the same kinds from the course's seed.
"""

from functools import cache
from random import Random

from autograder.sitting import HiddenCases
from autograder.staff.cases import game, piles, scoring, stack

_MAKERS = {
    "card": piles.card_cases,
    "scoring": scoring.cases,
    "twentyone": piles.shuffle_cases,
    "stack": stack.cases,
    "deck": piles.deck_cases,
    "reader": piles.reader_cases,
    "simple_shuffle": piles.simple_shuffle_cases,
    "fisher_yates": piles.shuffle_cases,
    "game": game.cases,
}


def public_cases() -> HiddenCases:
    return {part: make(Random(f"public {part}"), True) for part, make in _MAKERS.items()}


@cache
def hidden_cases(seed: str) -> HiddenCases:
    return {part: make(Random(f"hidden {seed} {part}"), False) for part, make in _MAKERS.items()}
