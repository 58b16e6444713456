from blackjack.deck import Deck
from blackjack.stack import Stack

def simple_shuffle(deck: Deck) -> None:
    stack1: Stack = Stack()
    stack2: Stack = Stack()
    _transfer(deck, stack1, deck.num_of_cards // 2)
    _transfer(deck, stack2, deck.num_of_cards)
    while not (stack1.is_empty() and stack2.is_empty()):
        _transfer(stack1, deck, 1)
        _transfer(stack2, deck, 1)

def _transfer(source: Stack, destination: Stack, amount: int) -> None:
    for i in range(amount):
        if source.is_empty():
            return
        destination.push(source.pop())
