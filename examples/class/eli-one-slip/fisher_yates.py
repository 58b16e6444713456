import random
from blackjack.deck import Deck

def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    picked = []
    while not deck.is_empty():
        position = rng.randint(1, len(deck))
        picked.append(deck.delete_at(position))
    for card in picked:
        deck.push(card)
