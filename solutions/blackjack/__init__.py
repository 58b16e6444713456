"""The package that holds your parts. This file is given: there is nothing to do here."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "Card": "card",
    "TARGET_SCORE": "scoring",
    "get_score": "scoring",
    "TwentyOneGame": "twentyone",
    "shuffle_deck": "twentyone",
    "Stack": "stack",
    "Deck": "deck",
    "read_deck": "reader",
    "readDeck": "reader",
    "read_shoe": "reader",
    "fisher_yates_shuffle": "fisher_yates",
    "riffle_shuffle": "riffle",
    "Game": "game",
    "Outcome": "game",
    "decide_winner": "game",
}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a slip in one file does not break all the others.
    if name not in _HOME_OF:
        raise AttributeError(f"module 'blackjack' has no attribute {name!r}")
    return getattr(import_module(f"blackjack.{_HOME_OF[name]}"), name)
