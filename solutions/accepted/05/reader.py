from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card


def read_deck(path: str | Path = "cards.txt") -> Deck:
    deck = Deck()
    for entry in card_entries(path):
        line_number = entry[0]
        text = entry[1]
        try:
            result = parse_card(text)
            card = Card(result[0], result[1])
            deck.push(card)
        except ValueError:
            raise ValueError("line " + str(line_number) + " is not a card")
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("not enough packs")
    big_deck = Deck()
    for i in range(packs):
        deck = read_deck(path)
        big_deck.combine(deck)
    return big_deck


readDeck = read_deck
