from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    stack1 = Stack()
    stack2 = Stack()
    half = int(len(deck) / 2)
    rest = len(deck) - half
    for x in range(half):
        card = deck.pop()
        stack1.push(card)
    for x in range(rest):
        card = deck.pop()
        stack2.push(card)
    for x in range(half):
        card = stack1.pop()
        deck.push(card)
        card = stack2.pop()
        deck.push(card)
    if stack2.is_empty() == False:
        card = stack2.pop()
        deck.push(card)
