"""A spinner. Make one draw from the generator that you are given.

These calls are checked:
    results(3)  ->  [1, 2, 3]
    results(1)  ->  [1]
    spin(9999, random.Random(5)) == spin(9999, random.Random(5))  ->  True
"""

import random


def spin(sections: int, rng: random.Random) -> int:
    """Return a random number from 1 to sections, with both ends included."""
    # BEGIN SOLUTION
    return rng.randint(1, sections)
    # END SOLUTION


def results(sections: int) -> list[int]:
    """Given: the different numbers that come up in 100 spins, from low to high."""
    rng = random.Random(1)
    seen = []
    for _ in range(100):
        number = spin(sections, rng)
        if number not in seen:
            seen.append(number)
    return sorted(seen)
