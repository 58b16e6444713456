import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    on_table = Deck()
    while not deck.is_empty():
        spot = rng.randint(1, len(deck))
        on_table.push(deck.delete_at(spot))
    while not on_table.is_empty():
        deck.push(on_table.pop())
