"""Your own tests for get_score. The lesson on testing says how to choose cases."""

from blackjack.card import Card
from blackjack.scoring import get_score


def test_two_number_cards_are_added():
    hand = [Card(Card.TWO, Card.HEARTS), Card(Card.SEVEN, Card.CLUBS)]
    assert get_score(hand) == 9


# Add your tests here. Each is a function whose name starts with test_.
