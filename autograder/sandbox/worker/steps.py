"""Counts the steps of a change that is being tried: see source/counted_loops.py.

The search for a repair is paid for in these, so that it ends at the same point on any machine.
"""

import builtins
from itertools import chain, repeat
from operator import length_hint

from .observer import TooManyLines


class TooManySteps(TooManyLines):
    """The code may be endless, or only slow."""


def _refuse() -> None:
    raise TooManySteps


class StepCounter:
    """From now on, this is what the code counts with. A step runs no Python of ours."""

    def __init__(self, most: int) -> None:
        self._most, self._left = most, repeat(None, most)
        vars(builtins)["__count_step__"] = chain(self._left, iter(_refuse, True)).__next__

    @property
    def taken(self) -> int:
        return self._most - length_hint(self._left)
