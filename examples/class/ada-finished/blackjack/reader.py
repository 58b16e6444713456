from pathlib import Path
from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.notation import card_entries, parse_card

def read_deck(path: str | Path='cards.txt') -> Deck:
    deck = Deck()
    for line_number, text in card_entries(path):
        try:
            rank, suit = parse_card(text)
        except ValueError as error:
            raise ValueError(f'{path}, line {line_number}: {error}') from None
        deck.push(Card(rank, suit))
    return deck

def read_shoe(path: str | Path, packs: int) -> Deck:
    if packs < 1:
        raise ValueError(f'a shoe needs at least 1 pack, not {packs}')
    shoe = read_deck(path)
    for _ in range(packs - 1):
        shoe.combine(read_deck(path))
    return shoe
readDeck = read_deck
