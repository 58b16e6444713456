"""Two dice. Count the paths that lead to one result.

These calls are checked:
    ways_to_roll(2)  ->  1
    ways_to_roll(7)  ->  6
    ways_to_roll(12)  ->  1
    ways_to_roll(13)  ->  0
"""


def ways_to_roll(total: int) -> int:
    """Go through every pair of rolls, each from 1 to 6. Return how many add up to total."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
