"""Deciding whether chances are even: by walking every draw, or else by a seeded test."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from autograder.plugin import Tally

# Each seeded test would reject fair code less often than this. One submission faces under 100.
FALSE_ALARM = 1e-11


class Odds(NamedTuple):
    counts: dict[Any, int]
    used: list[str]
    is_exact: bool

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def share(self, outcome: object) -> str:
        count = self.counts.get(outcome, 0)
        if self.is_exact:
            return str(Fraction(count, self.total))
        return f"about {count / self.total:.0%}"

    def is_even(self, outcomes: int) -> bool:
        if self.is_exact:
            return len(self.counts) == outcomes and len(set(self.counts.values())) == 1
        return not _is_too_uneven(list(self.counts.values()), outcomes)


def measure(walk: Callable[[], Tally | None], sample: Callable[[], Tally], outcomes: int) -> Odds:
    """A walk over whole-number draws is final. One over a grid for random() can only acquit."""
    if (walked := walk()) is not None:
        odds = odds_of(walked, is_exact=True)
        if "continuous" not in odds.used or odds.is_even(outcomes):
            return odds
    return odds_of(sample(), is_exact=False)


def odds_of(reply: Tally, is_exact: bool) -> Odds:
    counts = {tuple(key) if isinstance(key, list) else key: n for key, n in reply["counts"]}
    return Odds(counts, reply["used"], is_exact)


def _is_too_uneven(counts: list[int], outcomes: int) -> bool:
    """The G-test, with a tail bound that holds at any sample size.

    For t, the sample size times the relative entropy from even, and d = outcomes - 1:
    if t > d, the chance of reaching t is at most exp(-t) * (e * t / d) ** d.
    """
    total, d = sum(counts), outcomes - 1
    t = sum(count * math.log(count * outcomes / total) for count in counts)
    return t > d and d * (1 + math.log(t / d)) - t < math.log(FALSE_ALARM)


def inversions_are_typical(orders: Sequence[Sequence[int]]) -> bool:
    """Hoeffding's bound: in a fair order, each card's count of inversions is independent."""
    size = len(orders[0])
    excess = sum(map(_inversions, orders)) - len(orders) * size * (size - 1) / 4
    spread = len(orders) * sum(width**2 for width in range(size))
    return 2 * math.exp(-2 * excess**2 / spread) >= FALSE_ALARM


def _inversions(order: Sequence[int]) -> int:
    seen = count = 0
    for number in order:
        count += (seen >> number).bit_count()
        seen |= 1 << number
    return count


def runs_to_catch_a_stuck_card(size: int) -> int:
    """Enough runs that a fair shuffle would hardly ever put any card in one place every time."""
    return 2 + math.ceil(-math.log(FALSE_ALARM) / math.log(size))
