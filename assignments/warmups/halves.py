"""Halves. Hand out items one at a time, with yield.

These calls are checked:
    list(Halves(20))  ->  [20, 10, 5, 2, 1]
    list(Halves(0))  ->  []
    halves = Halves(4); list(halves); list(halves)  ->  [4, 2, 1]
"""

from collections.abc import Iterator


class Halves:
    def __init__(self, start: int) -> None:
        self._start = start

    def __iter__(self) -> Iterator[int]:
        """Yield the start, then half of it (use //), and so on while the number is above 0.

        Work on a variable of your own, so that self._start stays as it is.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError
