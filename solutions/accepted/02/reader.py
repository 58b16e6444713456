from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck


def read_deck(path: str | Path = "cards.txt") -> Deck:
    mydeck = Deck()
    suits = ["S", "H", "D", "C"]
    ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    myfile = open(path)
    lines = myfile.readlines()
    myfile.close()
    for x in range(len(lines)):
        line = lines[x].strip()
        if len(line) == 0:
            continue
        if line[0] in suits and line[1:] in ranks:
            mydeck.push(Card(ranks.index(line[1:]) + 1, suits.index(line[0])))
        else:
            raise ValueError(f"line {x + 1} doesn't look like a card")
    return mydeck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("you need at least one pack!")
    bigdeck = read_deck(path)
    for x in range(packs - 1):
        bigdeck.combine(read_deck(path))
    return bigdeck


readDeck = read_deck
