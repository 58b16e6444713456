from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card


def read_deck(path: str | Path = "cards.txt") -> Deck:
    deck = Deck()
    for num, line in card_entries(path):
        try:
            a, b = parse_card(line)
            deck.push(Card(a, b))
        except ValueError:
            raise ValueError(f"line {num} is wrong")
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError()
    shoe = Deck()
    for i in range(packs):
        shoe.combine(read_deck(path))
    return shoe


readDeck = read_deck
