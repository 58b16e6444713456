"""A playing card: a rank, a suit, and which way up it lies."""

_RANK_NAMES = ("Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")
_SUIT_NAMES = ("Spades", "Hearts", "Diamonds", "Clubs")


class Card:
    """One card. Two kings of hearts are two different cards: == asks "the very same card?".

    Rules:
    - Leave the constants' values, and the meaning of ==, as they are.
    - Keep your fields private: start their names with an underscore.
    - Add no public method, field or constant. Private helpers are fine.
    """

    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    def __init__(self, rank: int, suit: int, face_up: bool = True) -> None:
        """Remember the rank, the suit and whether the card is face up.

        A rank outside ACE..KING becomes ACE. A suit outside SPADES..CLUBS becomes SPADES.
        Correct each on its own: a bad rank does not change a good suit. Both are whole numbers.

        Example: Card(Card.KING, Card.HEARTS) is the king of hearts, face up.
        Example: Card(99, Card.HEARTS) is the ace of hearts.

        Rule: name the constants, not their numbers. Write Card.KING (or Card.KING + 1), not 13.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def get_rank(self) -> int:
        """Return the rank, whichever way up the card is.

        Example: Card(Card.KING, Card.HEARTS).get_rank() is Card.KING.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def get_suit(self) -> int:
        """Return the suit, whichever way up the card is.

        Example: Card(Card.KING, Card.HEARTS).get_suit() is Card.HEARTS.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def is_face_up(self) -> bool:
        """Return True if the card is face up, and False if it is face down.

        Example: Card(Card.TWO, Card.CLUBS, False).is_face_up() is False.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def set_face_up(self, value: bool) -> None:
        """Lay the card face up if value is True, and face down if it is False.

        Example: after card.set_face_up(False), card.is_face_up() is False.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def __str__(self) -> str:
        # Plain letters, because some terminals cannot print the suit symbols.
        rank = _RANK_NAMES[self.get_rank() - Card.ACE]
        suit = _SUIT_NAMES[self.get_suit() - Card.SPADES]
        return f"{rank} of {suit}" + ("" if self.is_face_up() else " (face down)")

    def __repr__(self) -> str:
        return f"<{self}>"
