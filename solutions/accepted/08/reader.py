from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck


def read_deck(path: str | Path = "cards.txt") -> Deck:
    deck = Deck()
    file = open(path)
    lines = file.readlines()
    file.close()
    line_number = 0
    for line in lines:
        line_number += 1
        line = line.strip()
        if line != "":
            if line[0] == "H":
                suit = Card.HEARTS
            elif line[0] == "D":
                suit = Card.DIAMONDS
            elif line[0] == "C":
                suit = Card.CLUBS
            elif line[0] == "S":
                suit = Card.SPADES
            else:
                raise ValueError(f"Invalid suit on line {line_number}")
            rest = line[1:]
            if rest == "A":
                rank = Card.ACE
            elif rest == "J":
                rank = Card.JACK
            elif rest == "Q":
                rank = Card.QUEEN
            elif rest == "K":
                rank = Card.KING
            elif rest in ["2", "3", "4", "5", "6", "7", "8", "9", "10"]:
                rank = int(rest)
            else:
                raise ValueError(f"Invalid rank on line {line_number}")
            card = Card(rank, suit, True)
            deck.push(card)
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("Invalid number of packs")
    shoe = Deck()
    for i in range(0, packs):
        deck = read_deck(path)
        shoe.combine(deck)
    return shoe


readDeck = read_deck
