"""A queue. Take from a list while it shrinks.

These calls are checked:
    queue = [1, 2, 3, 4, 5, 6]; send_a_third_home(queue); queue  ->  [1, 2, 3, 4]
    queue = [1, 2, 3, 4, 5, 6, 7, 8, 9]; send_a_third_home(queue); queue  ->  [1, 2, 3, 4, 5, 6]
    queue = [1, 2]; send_a_third_home(queue); queue  ->  [1, 2]
"""


def send_a_third_home(queue: list[int]) -> None:
    """Take a third of the items, rounded down, off the end of this very list. Use queue.pop()."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
