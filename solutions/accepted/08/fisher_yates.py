import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    N = len(deck)
    arr = [None] * N
    for k in range(N):
        idx = rng.randint(1, N - k)
        arr[k] = deck.delete_at(idx)
    for k in range(N):
        deck.push(arr[k])
