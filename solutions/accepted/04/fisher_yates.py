import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    drawn = []
    while len(deck) > 1:
        pos = rng.randint(1, len(deck))
        drawn.append(deck.delete_at(pos))
    while drawn:
        deck.push(drawn.pop())
