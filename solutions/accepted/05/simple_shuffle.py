from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    n = len(deck)
    m = (n + 1) // 2
    S = [Stack(), Stack()]
    for k in range(n):
        S[k // m].push(deck.pop())
    for k in range(n):
        deck.push(S[k % 2].pop())
