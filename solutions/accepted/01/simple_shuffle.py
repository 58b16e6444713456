from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    N = len(deck)
    N2 = N // 2
    N1 = N - N2
    S1 = Stack()
    S2 = Stack()
    for k in range(N1):
        S1.push(deck.pop())
    for k in range(N2):
        S2.push(deck.pop())
    for k in range(N1):
        deck.push(S1.pop())
        if k < N2:
            deck.push(S2.pop())
