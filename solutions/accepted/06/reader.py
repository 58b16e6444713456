from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck


def read_deck(path: str | Path = "cards.txt") -> Deck:
    suits = {"H": Card.HEARTS, "D": Card.DIAMONDS, "C": Card.CLUBS, "S": Card.SPADES}
    ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    f = open(path)
    lines = f.readlines()
    f.close()
    d = Deck()
    count = 0
    for line in lines:
        count += 1
        line = line.strip()
        if line != "":
            if line[0] in suits and line[1:] in ranks:
                d.push(Card(ranks.index(line[1:]) + 1, suits[line[0]]))
            else:
                raise ValueError("bad card line " + str(count))
    return d


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("not enough packs")
    shoe = Deck()
    for i in range(0, packs):
        d = read_deck(path)
        while len(d) != 0:
            shoe.push(d.pop())
    return shoe


readDeck = read_deck
