from blackjack.deck import Deck
from blackjack.stack import Stack

def simple_shuffle(deck: Deck) -> None:
    stack1, stack2 = (Stack(), Stack())
    for _ in range(len(deck) // 2):
        stack1.push(deck.pop())
    while not deck.is_empty():
        deck.peek()
    while not stack2.is_empty():
        if not stack1.is_empty():
            deck.push(stack1.pop())
        deck.push(stack2.pop())
