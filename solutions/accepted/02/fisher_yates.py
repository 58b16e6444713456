import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    shuffled = []
    while len(deck) > 0:
        position = rng.randint(1, len(deck))
        card = deck.delete_at(position)
        shuffled.append(card)
    for card in shuffled:
        deck.push(card)
