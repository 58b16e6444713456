from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    stack1 = Stack()
    stack2 = Stack()
    half = int(len(deck) / 2)
    for i in range(half):
        card = deck.pop()
        stack1.push(card)
    while deck.is_empty() == False:
        card = deck.pop()
        stack2.push(card)
    while stack1.is_empty() == False or stack2.is_empty() == False:
        if stack1.is_empty() == False:
            card = stack1.pop()
            deck.push(card)
        if stack2.is_empty() == False:
            card = stack2.pop()
            deck.push(card)
