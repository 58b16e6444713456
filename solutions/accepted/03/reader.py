from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck


def read_deck(path: str | Path = "cards.txt") -> Deck:
    suits = {"S": Card.SPADES, "H": Card.HEARTS, "D": Card.DIAMONDS, "C": Card.CLUBS}
    ranks = {
        "A": 1,
        "2": 2,
        "3": 3,
        "4": 4,
        "5": 5,
        "6": 6,
        "7": 7,
        "8": 8,
        "9": 9,
        "10": 10,
        "J": 11,
        "Q": 12,
        "K": 13,
    }
    deck = Deck()
    line_number = 0
    with open(path) as f:
        for line in f:
            line_number += 1
            line = line.strip()
            if line == "":
                continue
            suit = line[0]
            rank = line[1:]
            if suit not in suits or rank not in ranks:
                raise ValueError(f"Line {line_number} is not a valid card")
            deck.push(Card(ranks[rank], suits[suit]))
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("Must have at least 1 pack")
    shoe = Deck()
    for i in range(packs):
        new_deck = read_deck(path)
        shoe.combine(new_deck)
    return shoe


readDeck = read_deck
