from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import parse_card


def read_deck(path: str | Path = "cards.txt") -> Deck:
    deck = Deck()
    file = open(path)
    lines = file.readlines()
    file.close()
    count = 0
    for line in lines:
        count = count + 1
        line = line.strip()
        if line != "":
            try:
                rank, suit = parse_card(line)
            except ValueError:
                raise ValueError("Bad card on line " + str(count))
            card = Card(rank, suit, True)
            deck.push(card)
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("Need at least 1 pack")
    shoe = Deck()
    for i in range(packs):
        deck = read_deck(path)
        shoe.combine(deck)
    return shoe


readDeck = read_deck
