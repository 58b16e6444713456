import random
from blackjack.deck import Deck

def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    if deck.num_of_cards <= 1:
        return
    buffer: list = []
    while not deck.is_empty():
        position: int = rng.randint(1, deck.num_of_cards)
        buffer.append(deck.delete_at(position))
    while len(buffer) > 0:
        deck.push(buffer.pop())
