"""Your own tests for simple_shuffle. The lesson on testing says how to choose cases."""

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.simple_shuffle import simple_shuffle


def deck_of(ranks):
    """A deck of spades, with the first of these ranks on top."""
    deck = Deck()
    for rank in reversed(ranks):  # From the last to the first.
        deck.push(Card(rank, Card.SPADES))
    return deck


def ranks_in(deck):
    """The ranks of a deck's cards, from the top."""
    return [card.get_rank() for card in deck]


def test_four_cards_are_still_four():
    deck = deck_of([1, 2, 3, 4])
    simple_shuffle(deck)
    assert len(ranks_in(deck)) == 4


# Add your tests here. Each is a function whose name starts with test_.
# The docstring allows more than one order, so accept each: assert ranks_in(deck) in [one, other]
