"""A spinner. Make one draw from the generator that you are given.

These calls are checked:
    results(3)  ->  [1, 2, 3]
    results(1)  ->  [1]
    spin(9999, random.Random(5)) == spin(9999, random.Random(5))  ->  True
"""

import random


def spin(sections: int, rng: random.Random) -> int:
    """Return a random number from 1 to sections, with both ends included."""
    # TODO: replace the next line with your code.
    raise NotImplementedError


def results(sections: int) -> list[int]:
    """Given: the different numbers that come up in 100 spins."""
    rng = random.Random(1)
    return sorted({spin(sections, rng) for _ in range(100)})
