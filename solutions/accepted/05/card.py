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
        valid_ranks = range(Card.ACE, Card.KING + 1)
        valid_suits = [Card.SPADES, Card.HEARTS, Card.DIAMONDS, Card.CLUBS]
        if rank in valid_ranks:
            self.__rank = rank
        else:
            self.__rank = Card.ACE
        if suit in valid_suits:
            self.__suit = suit
        else:
            self.__suit = Card.SPADES
        self.__face_up = face_up

    def get_rank(self) -> int:
        return self.__rank

    def get_suit(self) -> int:
        return self.__suit

    def is_face_up(self) -> bool:
        return self.__face_up

    def set_face_up(self, value: bool) -> None:
        self.__face_up = value

    def __str__(self) -> str:
        rank = _RANK_NAMES[self.get_rank() - Card.ACE]
        suit = _SUIT_NAMES[self.get_suit() - Card.SPADES]
        return f"{rank} of {suit}" + ("" if self.is_face_up() else " (face down)")

    def __repr__(self) -> str:
        return f"<{self}>"
