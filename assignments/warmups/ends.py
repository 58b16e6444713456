"""The two ends. Change a list in place, and count down.

These calls are checked:
    row = [1, 2, 3]; swap_ends(row); row  ->  [3, 2, 1]
    row = [4, 5, 6, 7]; swap_ends(row); row  ->  [7, 5, 6, 4]
    countdown(3)  ->  [3, 2, 1]
    countdown(0)  ->  []
"""


def swap_ends(row: list[int]) -> None:
    """Exchange the first item and the last, in this very list. Return nothing."""
    # TODO: replace the next line with your code.
    raise NotImplementedError


def countdown(start: int) -> list[int]:
    """Return a list of the numbers from start down to 1."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
