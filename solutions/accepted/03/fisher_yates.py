import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    picked = [deck.delete_at(rng.randint(1, size)) for size in range(len(deck), 0, -1)]
    for card in picked:
        deck.push(card)
