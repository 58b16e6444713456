import random

from blackjack.deck import Deck


def fisher_yates_shuffle(deck: Deck, rng: random.Random) -> None:
    cards_picked_so_far = []
    while not deck.is_empty():
        number_of_cards_left = deck.num_of_cards
        random_position = rng.randint(1, number_of_cards_left)
        picked_card = deck.delete_at(random_position)
        cards_picked_so_far.append(picked_card)
    for picked_card in cards_picked_so_far:
        deck.push(picked_card)
