"""Lines of code that a student could type, to set up what a check had."""

from collections.abc import Sequence

_NAMED = {1: "Card.ACE", 11: "Card.JACK", 12: "Card.QUEEN", 13: "Card.KING"}
_MOST_CARDS = 13
RNG = "random.Random(SEED)"


def card(rank: int) -> str:
    """A negative rank lies face down."""
    face_down = ", False" if rank < 0 else ""
    return f"Card({_NAMED.get(abs(rank), abs(rank))}, Card.SPADES{face_down})"


def pushes(name: str, ranks: Sequence[int]) -> str:
    """The first rank ends on top."""
    if len(ranks) < 2 or min(ranks) < 0:
        return "; ".join(f"{name}.push({card(rank)})" for rank in reversed(ranks))
    return f"for rank in {list(reversed(ranks))}: {name}.push(Card(rank, Card.SPADES))"


def deck(name: str, ranks: Sequence[int]) -> str:
    return f"{name} = Deck()\n{pushes(name, ranks)}".strip()


def numbered_deck(name: str, size: int) -> str:
    """From the top: ace, 2, 3 and so on."""
    if size <= _MOST_CARDS:
        return deck(name, range(1, size + 1))
    return f"{name} = Deck()\nfor n in range({size}): {name}.push(Card(n % 13 + 1, n // 13 % 4))"
