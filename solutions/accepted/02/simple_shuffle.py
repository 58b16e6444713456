from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    stack1 = Stack()
    stack2 = Stack()
    while len(stack1) < len(deck):
        stack1.push(deck.pop())
    while len(deck) > 0:
        stack2.push(deck.pop())
    while len(stack1) > 0:
        deck.push(stack1.pop())
        if len(stack2) > 0:
            deck.push(stack2.pop())
