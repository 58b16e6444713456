"""Rows of the tables. A card is its rank, negative if it lies face down. Decks are top first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

DEEPER_THAN_RECURSION = 1100  # A number of cards.


class CardRow(NamedTuple):
    rank: int
    suit: int
    stored_rank: int
    stored_suit: int


class Step(NamedTuple):
    operation: str
    argument: Any = None  # An item or a position.
    expected: object = None  # An item is given as its repr().


class TotalRow(NamedTuple):
    hand: list[int]
    soft: int
    hard: int


class FileRow(NamedTuple):
    text: str
    faces: list[list[int]]  # Each card's rank and suit, in file order.
    packs: int = 1


class BadFileRow(NamedTuple):
    text: str
    line: int


class OrderRow(NamedTuple):
    size: int
    accepted: list[list[int]]


class WinnerRow(NamedTuple):
    player: int
    dealer: int
    outcome: str


class TurnRow(NamedTuple):
    hand: list[int]
    deck: list[int]
    allowed: list[int]  # How many cards may be taken.


class Ending(NamedTuple):
    player_cards: int
    dealer_cards: int
    outcome: str


class SessionRow(NamedTuple):
    deck: list[int]
    endings: Sequence[Ending | None]  # For each side of the coin; None if the cards run out.


class GameRow(NamedTuple):
    deck: list[int]
    sessions: int
    counts: list[int]  # The player's wins, the dealer's, and ties.
