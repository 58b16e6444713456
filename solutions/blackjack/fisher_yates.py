"""A fair shuffle: keep picking one of the remaining cards at random."""

import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    """Shuffle the deck itself so that every order is equally likely, and return nothing.

    Until the deck is empty: draw a position from 1 to its size, delete the card there and
    add it to a list. Then push the list back onto the deck, in either direction.
    A stack in place of the list is fine, and the last card needs no draw.
    Any size must work, from an empty deck to a shoe of 5,000 cards.

    Example: from the top, a b c. Drawing 2, 2 and 1 makes the list [b, c, a].

    Rules:
    - Draw from `rng`, not from the random module, and do not seed it.
      rng.randint(a, b) gives one of a..b, both ends included; any other even draw is fine too.
    - Use what simple_shuffle may use, and also get_at, delete_at and one list of cards.
    - Do not loop over the deck to find a card, or pop everything and shuffle the list.
    - shuffle(), sample() and sorting by random keys earn no marks for method or fairness.
    """
    # BEGIN SOLUTION
    picked = []
    while not deck.is_empty():
        position = rng.randint(1, len(deck))
        picked.append(deck.delete_at(position))
    for card in picked:
        deck.push(card)
    # END SOLUTION
