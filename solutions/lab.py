"""Helpers for the probes. Each function is a method of `lab`, as in `lab.cards([1, 5])`.

This file runs beside the student's code, and may import only the standard library.
"""

import re
from collections import deque
from collections.abc import Iterable
from itertools import cycle, islice, starmap
from typing import Any

CONTAINERS = ("Stack",)  # A trace draws these as their nodes.
OPENED = ("Game",)  # A trace shows the fields of these as variables.

_FACES = [(rank, suit) for suit in range(4) for rank in range(1, 14)]
_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_STACK_OPERATIONS = {
    "__init__", "push", "pop", "peek", "is_empty", "__len__", "__bool__", "__str__", "__repr__",
    "__iter__", "__reversed__", "__contains__", "get_at", "delete_at", "__getitem__",
    "__delitem__",
}  # fmt: skip
_DECK_OPERATIONS = {"num_of_cards", "print_deck", "total", "combine"}
_MOVES = {"push", "pop", "delete_at", "__delitem__", "combine"}


def cards(lab: Any, ranks: Iterable[int]) -> list[Any]:
    """New cards of these ranks, in suits that vary. A negative rank lies face down."""
    card = lab.Card
    return [card(abs(rank), place % 4, rank > 0) for place, rank in enumerate(ranks)]


def pack(lab: Any, size: int) -> list[Any]:
    """New cards that all differ up to 52, and then repeat."""
    return list(starmap(lab.Card, islice(cycle(_FACES), size)))


def deck(lab: Any, cards: list[Any]) -> Any:
    """A Deck of these cards, with the first on top."""
    made = lab.Deck()
    deque(map(made.push, reversed(cards)), maxlen=0)
    return made


def watch(lab: Any, deck: Any = None) -> Any:
    """Watches how stacks are used, and follows the cards of `deck` if one is given."""
    operations = {lab.Stack: _STACK_OPERATIONS}
    if lab.part != "deck":  # Then Deck's own methods are what is being watched.
        operations[lab.Deck] = _STACK_OPERATIONS | _DECK_OPERATIONS
    sample = lab.Stack()
    sample.push(None)
    return lab.Watch(sample, operations, deck, _MOVES, {"combine"})


def describe(lab: Any, value: Any) -> str | None:
    """For a trace. A card with the usual three fields is named, and any other shows its fields."""
    if not lab.is_a(value, "Card"):
        return None
    fields = lab.fields_of(value)
    rank, suit, is_up, is_down = (
        next((each for name, each in fields.items() if re.search(words, name.lower())), None)
        for words in ("rank", "suit", "up|visible|show", "down|hid")
    )
    is_usual = len(fields) == 3 and (is_up is None) != (is_down is None)
    if type(rank) is type(suit) is int and 1 <= rank <= 13 and 0 <= suit <= 3 and is_usual:
        face = "SHDC"[suit] + _RANKS[rank - 1]
        return f"<{face} face down>" if is_down or (is_down is None and not is_up) else f"<{face}>"
    return f"Card({', '.join(f'{name}={lab.short(each, 2)}' for name, each in fields.items())})"
