"""Cards and orders as a student would write them."""

from collections.abc import Sequence

RANK_LABELS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_NAMES = ("SPADES", "HEARTS", "DIAMONDS", "CLUBS")
_MOST_SHOWN = 14


def face_text(rank: object, suit: object) -> str:
    """As in cards.txt, such as H10."""
    if not (isinstance(rank, int) and isinstance(suit, int) and 1 <= rank <= 13 and 0 <= suit <= 3):
        return "?"
    return SUIT_NAMES[suit][0] + RANK_LABELS[rank - 1]


def face_name(rank: object, suit: object) -> str:
    """Such as `Q of hearts`."""
    if face_text(rank, suit) == "?" or not isinstance(suit, int):
        return f"card with rank {rank!r} and suit {suit!r}"
    return f"{face_text(rank, suit)[1:]} of {SUIT_NAMES[suit].lower()}"


def hand_text(ranks: Sequence[int]) -> str:
    """A negative rank lies face down."""
    labels = [RANK_LABELS[abs(rank) - 1] + (" face down" if rank < 0 else "") for rank in ranks]
    return _shortened(labels, ", ") or "no cards"


def order_text(numbers: Sequence[int]) -> str:
    """0 stands for something that is not one of the cards."""
    return _shortened([str(number or "?") for number in numbers], " ") or "no cards"


def cards_text(count: int) -> str:
    return "1 card" if count == 1 else f"{count:,} cards"


def _shortened(words: list[str], separator: str) -> str:
    if len(words) > _MOST_SHOWN:
        words = [*words[: _MOST_SHOWN - 4], "...", *words[-3:]]
    return separator.join(words)
