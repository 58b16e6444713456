import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    shuffledCards = []
    while deck.num_of_cards > 0:
        randPos = rng.randrange(deck.num_of_cards) + 1
        shuffledCards.append(deck.delete_at(randPos))
    for i in range(len(shuffledCards)):
        deck.push(shuffledCards[i])
