"""The package that holds your parts. This file is given: there is nothing to do here."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "Card": "card",
    "TARGET_SCORE": "scoring",
    "get_score": "scoring",
    "HOUSE_STANDS_AT": "twentyone",
    "shuffle_deck": "twentyone",
    "TwentyOneGame": "twentyone",
    "Stack": "stack",
    "Deck": "deck",
    "read_deck": "reader",
    "read_shoe": "reader",
    "readDeck": "reader",
    "fisher_yates_shuffle": "fisher_yates",
    "PLAYER_DRAWS_UP_TO": "game",
    "PLAYER_STANDS_ABOVE": "game",
    "DEALER_DRAWS_UP_TO": "game",
    "OutOfCards": "game",
    "Outcome": "game",
    "decide_winner": "game",
    "Game": "game",
    "MAX_FILE_BYTES": "notation",
    "parse_card": "notation",
    "card_entries": "notation",
    "riffle_shuffle": "riffle",
}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a slip in one file does not break all the others.
    if name not in _HOME_OF:
        raise AttributeError(f"module 'blackjack' has no attribute {name!r}")
    return getattr(import_module(f"blackjack.{_HOME_OF[name]}"), name)
