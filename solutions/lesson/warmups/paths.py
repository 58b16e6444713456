"""Two dice. Count the paths that lead to one result.

These calls are checked:
    ways_to_roll(2)  ->  1
    ways_to_roll(7)  ->  6
    ways_to_roll(12)  ->  1
    ways_to_roll(13)  ->  0
"""


def ways_to_roll(total: int) -> int:
    """Go through every pair of rolls, each from 1 to 6. Return how many add up to total."""
    # BEGIN SOLUTION
    ways = 0
    for first in range(1, 7):
        for second in range(1, 7):
            if first + second == total:
                ways += 1
    return ways
    # END SOLUTION
