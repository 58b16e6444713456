_RANK_NAMES = ("Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")
_SUIT_NAMES = ("Spades", "Hearts", "Diamonds", "Clubs")


class Card:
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
        if rank < Card.ACE or rank > Card.KING:
            self._rank = Card.ACE
        else:
            self._rank = rank
        if suit < Card.SPADES or suit > Card.CLUBS:
            self._suit = Card.SPADES
        else:
            self._suit = suit
        self._face_up = face_up

    def get_rank(self) -> int:
        return self._rank

    def get_suit(self) -> int:
        return self._suit

    def is_face_up(self) -> bool:
        return self._face_up

    def set_face_up(self, value: bool) -> None:
        self._face_up = value

    def __str__(self) -> str:
        rank = _RANK_NAMES[self.get_rank() - Card.ACE]
        suit = _SUIT_NAMES[self.get_suit() - Card.SPADES]
        return f"{rank} of {suit}" + ("" if self.is_face_up() else " (face down)")

    def __repr__(self) -> str:
        return f"<{self}>"
