import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    new_order = []
    start_count = deck.num_of_cards
    for row in range(start_count):
        remaining = start_count - row
        pick = rng.randint(1, remaining)
        new_order.append(deck.delete_at(pick))
    for row in range(start_count):
        deck.push(new_order[row])
