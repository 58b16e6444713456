"""The experiment's results as plain text."""

import textwrap
from collections.abc import Sequence

from autograder.plugin import counted

from ..checks.support.cards import face_text
from .probes import Face
from .simulation import Journey, Rates
from .statistics import Rate


def deck_labels(decks: Sequence[object]) -> list[str]:
    return ["start", *(f"after {times}" for times in range(1, len(decks)))]


def decks_text(decks: list[list[Face]]) -> str:
    lines = []
    for label, deck in zip(deck_labels(decks), decks, strict=True):
        cards = " ".join(f"{face_text(*face):~<3}" for face in deck)
        lines += textwrap.wrap(
            cards, 11 + 17 * 4, initial_indent=f"  {label:<9}", subsequent_indent=" " * 11
        )
    return "\n".join(line.replace("~", " ").rstrip() for line in lines)


def return_text(journey: Journey) -> str:
    shuffles = counted(len(journey.orders) - 1, "simple shuffle")
    if journey.is_back:
        return f"After {shuffles}, every card is back where it started."
    return f"The deck is not yet back where it started after {shuffles}."


def rates_text(results: Sequence[Rates]) -> str:
    def cell(rate: Rate) -> str:
        return f"{rate.rate:6.1%} +/-{100 * max(rate.high - rate.rate, rate.rate - rate.low):4.1f}"

    lines = [f"{'shuffle':<13}{'times':>5}{'sessions':>10}{'player':>16}{'dealer':>16}{'tie':>16}"]
    for row in results:
        cells = "".join(f"{cell(rate):>16}" for rate in (row.player, row.dealer, row.tie))
        lines.append(f"{row.shuffle:<13}{row.times:>5}{row.sessions:>10,}{cells}")
    return "\n".join([*lines, "+/- is how far luck may move a rate (a 95% confidence interval)."])
