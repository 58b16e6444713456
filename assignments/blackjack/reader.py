"""Reading a deck from a text file."""

from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card


def read_deck(path: str | Path = "cards.txt") -> Deck:
    """Return a new Deck of the file's cards, face up, pushed in file order: the last is on top.

    The file has one card a line: a suit letter (H, D, C or S), then a rank (A, 2 to 10, J, Q
    or K). You may take the lines apart yourself, or use the two given helpers:
    - card_entries(path) yields (line_number, text) for each card in the file;
    - parse_card(text) returns (rank, suit), or raises ValueError if the text is no card.

    - Ignore blank lines, spaces around a card, and Windows line endings.
    - An empty file gives an empty deck. A missing file raises FileNotFoundError.
    - A line that is no card raises ValueError, with its line number in the message.
      Lines count from 1, and blank lines count too.

    Example: a file with the lines HK, H10 and SA gives a deck with the ace of spades on top
    and the king of hearts at the bottom.

    Rule: use only the deck's public operations, never its private fields.
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


def read_shoe(path: str | Path, packs: int) -> Deck:
    """Return one Deck that holds `packs` copies of the file's cards, in any order.

    Every card is a Card object of its own: turning one over must not turn its twin.
    Fewer than 1 pack raises ValueError.

    Example: read_shoe("cards.txt", 2) holds 104 cards.
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


readDeck = read_deck  # Given: another spelling, which you can ignore.
