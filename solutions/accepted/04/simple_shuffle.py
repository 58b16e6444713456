from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    stack1 = Stack()
    stack2 = Stack()
    half = deck.num_of_cards // 2
    for i in range(half):
        stack1.push(deck.pop())
    while not deck.is_empty():
        stack2.push(deck.pop())
    while not stack1.is_empty():
        deck.push(stack1.pop())
        deck.push(stack2.pop())
    if not stack2.is_empty():
        deck.push(stack2.pop())
