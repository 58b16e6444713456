"""Pictures of hands, decks and stacks."""

from collections.abc import Sequence

from autograder.plugin import Picture

from ..checks.support.cards import RANK_LABELS
from .probes import Face

# Four colours show a pattern at a glance. Each suit has its sign, its ink and its background.
_SUITS = (
    ("\u2660", "#111111", "#e4e4e4"),
    ("\u2665", "#c1121f", "#f8e0e2"),
    ("\u2666", "#1d4ed8", "#e1e8fa"),
    ("\u2663", "#166534", "#e0ebe4"),
)
_WHITE, _FELT, _BACK, _EDGE = "#ffffff", "#14532d", "#1e3a8a", "#999999"
_MOST_DECKS, _MOST_CARDS, _IN_A_ROW = 12, 104, 26
Hand = tuple[str, Sequence[Face | None]]  # A caption, and cards. None lies face down.


def _written(face: Face) -> tuple[str, str, str, str]:
    """Its rank and then its suit's entry. A student's Card may give anything."""
    rank, suit = face
    if isinstance(rank, int) and isinstance(suit, int) and 1 <= rank <= 13 and 0 <= suit <= 3:
        return RANK_LABELS[rank - 1], *_SUITS[suit]
    return "?", "", "#666666", "#eeeeee"


def _small_card(picture: Picture, face: Face, left: float, top: float) -> None:
    rank, sign, ink, background = _written(face)
    picture.box((left, top, 27, 22), background)
    picture.text(rank + sign, (left + 13.5, top + 12), colour=ink, size=11)


def table(hands: Sequence[Hand], ending: str = "") -> Picture:
    longest = max(len(cards) for _, cards in hands)
    picture = Picture(max(360, 32 + 70 * longest), 140 * len(hands) + (44 if ending else 12))
    picture.box((0, 0, picture.width, picture.height), _FELT, radius=14)
    for row, (caption, cards) in enumerate(hands):
        top = 140 * row + 44
        picture.text(caption, (16, top - 20), "left", _WHITE, 18)
        for place, face in enumerate(cards):
            left = 16 + 70 * place
            picture.box((left, top, 62, 90), _WHITE if face else _BACK, _WHITE, 7)
            if face:
                rank, sign, ink, _ = _written(face)
                picture.text(rank, (left + 7, top + 16), "left", ink, 20)
                picture.text(sign, (left + 31, top + 55), "center", ink, 38)
    picture.text(ending, (16, picture.height - 24), "left", _WHITE, 20)
    return picture


def decks(labels: Sequence[str], orders: Sequence[Sequence[Face]]) -> Picture:
    shown = [order[:_MOST_CARDS] for order in orders[:_MOST_DECKS]]
    band = 24 * ((len(shown[0]) - 1) // _IN_A_ROW + 1) + 14
    picture = Picture(840, band * len(shown) + 14)
    for row, order in enumerate(shown):
        picture.text(labels[row], (12, 25 + band * row), "left")
        for place, face in enumerate(order):
            line, column = divmod(place, _IN_A_ROW)
            _small_card(picture, face, 76 + 29 * column, 14 + band * row + 24 * line)
    return picture


def stack_steps(steps: Sequence[Sequence[Sequence[int]]]) -> Picture:
    """Each step is its piles, the deck first. Each pile is its cards' ranks, top first."""
    piles, tallest = len(steps[-1]), max(len(pile) for step in steps for pile in step)
    width, height = 33 * piles + 12, 24 * tallest + 48
    in_a_row = max(830 // (width + 6), 1)
    picture = Picture(840, (height + 6) * ((len(steps) - 1) // in_a_row + 1) + 6)
    for number, step in enumerate(steps):
        row, column = divmod(number, in_a_row)
        left, top = 6 + (width + 6) * column, 6 + (height + 6) * row
        floor = top + height - 22
        picture.box((left, top, width, height), outline=_EDGE, radius=6)
        picture.text(f"move {number}" if number else "start", (left + 6, top + 12), "left", size=11)
        for place in range(piles):
            x = left + 8 + 33 * place
            picture.line([(x, floor), (x + 27, floor)], _EDGE)
            picture.text(f"s{place}" if place else "deck", (x + 13.5, floor + 11), size=10)
            for level, rank in enumerate(reversed(step[place] if place < len(step) else ()), 1):
                _small_card(picture, (rank, 0), x, floor - 24 * level)
    return picture
