import random

from blackjack.card import Card
from blackjack.scoring import TARGET_SCORE, get_score

HOUSE_STANDS_AT = 17


def shuffle_deck(cards: list[Card], generator: random.Random) -> None:
    for i in range(len(cards) - 1, 0, -1):
        j = generator.randint(0, i)
        cards[i], cards[j] = (cards[j], cards[i])


class TwentyOneGame:
    def __init__(self, generator: random.Random | None = None) -> None:
        self._generator = random.Random() if generator is None else generator
        self.new_game()

    def new_game(self, seed: int | None = None) -> None:
        if seed is not None:
            self._generator.seed(seed)
        self._over = False
        self._deck = [
            Card(rank, suit, False)
            for suit in range(Card.SPADES, Card.CLUBS + 1)
            for rank in range(Card.ACE, Card.KING + 1)
        ]
        shuffle_deck(self._deck, self._generator)
        self._player: list[Card] = []
        self._house: list[Card] = []
        self._deal(self._player)
        self._deal(self._house, face_up=False)
        self._deal(self._player)
        self._deal(self._house)

    def hit(self) -> Card | None:
        if self._over or not self._deck:
            return None
        card = self._deal(self._player)
        if self.get_player_score() > TARGET_SCORE:
            self._house[0].set_face_up(True)
            self._over = True
        return card

    def stand(self) -> None:
        if self._over:
            return
        self._house[0].set_face_up(True)
        while self._deck and self.get_house_score() < HOUSE_STANDS_AT:
            self._deal(self._house)
        self._over = True

    def player_wins(self) -> bool:
        player, house = (self.get_player_score(), self.get_house_score())
        return self._over and player <= TARGET_SCORE and (player > house or house > TARGET_SCORE)

    def is_over(self) -> bool:
        return self._over

    def get_player_cards(self) -> list[Card]:
        return list(self._player)

    def get_house_cards(self) -> list[Card]:
        return list(self._house)

    def get_player_score(self) -> int:
        return get_score(self._player)

    def get_house_score(self) -> int:
        return get_score(self._house)

    def _deal(self, hand: list[Card], face_up: bool = True) -> Card:
        card = self._deck.pop()
        card.set_face_up(face_up)
        hand.append(card)
        return card
