"""The way people really shuffle. This file is given: there is nothing to do here."""

import random

from blackjack.deck import Deck


def riffle_shuffle(deck: Deck, rng: random.Random) -> None:
    """Riffle once: cut near the middle, then let the two packets fall together unevenly.

    This is the Gilbert-Shannon-Reeds model. One coin is tossed for each place in the new
    deck, to say which packet fills it. Each packet keeps its own order.
    """
    from_lower = [rng.random() < 0.5 for _ in range(len(deck))]
    cards = [deck.pop() for _ in from_lower]
    cut = from_lower.count(False)
    upper, lower = cards[:cut], cards[cut:]
    for take_lower in from_lower:
        deck.push(lower.pop() if take_lower else upper.pop())
