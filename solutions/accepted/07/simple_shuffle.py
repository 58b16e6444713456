from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    s1 = Stack()
    s2 = Stack()
    n = len(deck)
    for i in range(n):
        if i < n / 2:
            s1.push(deck.pop())
        else:
            s2.push(deck.pop())
    for i in range(n):
        if i % 2 == 0:
            deck.push(s1.pop())
        else:
            deck.push(s2.pop())
