from pathlib import Path
from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card

def read_deck(path: str | Path='cards.txt') -> Deck:
    suit_key = {'S': 0, 'H': 1, 'D': 2, 'C': 3}
    rank_key = {'A': 1, '2': 2, '3': 3, '4': 4, '5': 5, '6': 6, '7': 7, '8': 8, '9': 9, '10': 10, 'J': 11, 'Q': 12, 'K': 13}
    with open(path) as f:
        rows = [x.strip() for x in f]
    out = Deck()
    for i, row in enumerate(rows):
        if row == '':
            continue
        if row[0] in suit_key and row[1:] in rank_key:
            out.push(Card(rank=rank_key[row[1:]], suit=suit_key[row[0]]))
        else:
            raise ValueError('could not read line {}'.format(i + 1))
    return out

def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError('packs must be >= 1')
    replicates = [read_deck(path) for i in range(packs)]
    out = Deck()
    for x in replicates:
        out.combine(x)
    return out
readDeck = read_deck
