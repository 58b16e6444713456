from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    stack1 = Stack()
    stack2 = Stack()
    _move(deck, stack1, len(deck) // 2)
    _move(deck, stack2, len(deck))
    while not stack1.is_empty():
        _move(stack1, deck, 1)
        _move(stack2, deck, 1)
    _move(stack2, deck, len(stack2))


def _move(source, destination, count):
    for _ in range(count):
        destination.push(source.pop())
