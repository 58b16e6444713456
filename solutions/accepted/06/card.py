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
        if not Card.ACE <= rank <= Card.KING:
            rank = Card.ACE
        if not Card.SPADES <= suit <= Card.CLUBS:
            suit = Card.SPADES
        self._rank, self._suit, self._up = (rank, suit, face_up)

    def get_rank(self) -> int:
        return self._rank

    def get_suit(self) -> int:
        return self._suit

    def is_face_up(self) -> bool:
        return self._up

    def set_face_up(self, value: bool) -> None:
        self._up = value

    def __str__(self) -> str:
        rank = _RANK_NAMES[self.get_rank() - Card.ACE]
        suit = _SUIT_NAMES[self.get_suit() - Card.SPADES]
        return f"{rank} of {suit}" + ("" if self.is_face_up() else " (face down)")

    def __repr__(self) -> str:
        return f"<{self}>"
