from pathlib import Path
from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card

def read_deck(path: str | Path='cards.txt') -> Deck:
    result: Deck = Deck()
    for line_number, text in card_entries(path):
        result.push(_create_card(text, line_number))
    return result

def _create_card(text: str, line_number: int) -> Card:
    try:
        rank, suit = parse_card(text)
        return Card(rank, suit)
    except ValueError as ex:
        raise ValueError(f'Error on line {line_number}: {ex}')

def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError(f'Illegal number of packs: {packs}')
    result: Deck = read_deck(path)
    for i in range(1, packs):
        result.combine(read_deck(path))
    return result
readDeck = read_deck
