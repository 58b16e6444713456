from pathlib import Path

from blackjack.card import Card
from blackjack.deck import Deck


def get_rank(s):
    if s == "A":
        return Card.ACE
    if s == "J":
        return Card.JACK
    if s == "Q":
        return Card.QUEEN
    if s == "K":
        return Card.KING
    if s.isdecimal() and int(s) >= 2 and (int(s) <= 10):
        return int(s)
    return -1


def read_deck(path: str | Path = "cards.txt") -> Deck:
    deck = Deck()
    lineno = 0
    fp = open(path)
    while 1:
        line = fp.readline()
        if line == "":
            break
        lineno += 1
        line = line.strip()
        if len(line) == 0:
            continue
        suit = "SHDC".find(line[0])
        rank = get_rank(line[1:])
        if suit == -1 or rank == -1:
            fp.close()
            raise ValueError("read_deck: bad card, line %d" % lineno)
        deck.push(Card(rank, suit))
    fp.close()
    return deck


def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError("read_shoe: packs < 1")
    shoe = Deck()
    for i in range(0, packs):
        tmp = read_deck(path)
        shoe.combine(tmp)
    return shoe


readDeck = read_deck
