"""The experiment's arithmetic: rates with honest intervals, and how mixed a riffled deck is."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

_Z = 1.959964
_STUDENTS_T = {1: 12.706, 2: 4.303, 3: 3.182}  # Where the series below is too rough.


class Rate(NamedTuple):
    wins: int
    rate: float
    low: float
    high: float


def rate_over_games(wins: Sequence[int], sessions: Sequence[int]) -> Rate:
    """A share of all sessions, with a 95% interval.

    Sessions of one game share a deck, so they are not independent. Games are, so the spread
    is measured between games (the cluster-robust variance of a ratio).
    """
    games, total = len(sessions), sum(sessions)
    rate = sum(wins) / total if total else 0.0
    if games < 2 or not total:
        return Rate(sum(wins), rate, 0.0, 1.0)
    squares = sum((won - rate * played) ** 2 for won, played in zip(wins, sessions, strict=True))
    margin = _t_quantile(games - 1) * math.sqrt(squares * games / (games - 1)) / total
    return Rate(sum(wins), rate, max(rate - margin, 0.0), min(rate + margin, 1.0))


def _t_quantile(freedom: int) -> float:
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _STUDENTS_T.get(freedom, _Z + first / freedom + second / freedom**2)


def riffle_distances(cards: int, most: int) -> list[float]:
    """How far a deck is from fair after 1 to `most` riffles, as total variation distance.

    An order's chance depends only on its count of rising sequences, and the Eulerian numbers
    say how many orders have each count.
    """
    orders = [1]
    for size in range(2, cards + 1):
        padded = [0, *orders, 0]
        orders = [(k + 1) * padded[k + 1] + (size - k) * padded[k] for k in range(size)]
    fair = Fraction(1, math.factorial(cards))

    def distance(packets: int) -> float:
        chances = (
            Fraction(math.comb(packets + cards - rising, cards), packets**cards)
            for rising in range(1, cards + 1)
        )
        return float(sum(n * abs(p - fair) for n, p in zip(orders, chances, strict=True)) / 2)

    return [distance(2**riffles) for riffles in range(1, most + 1)]
