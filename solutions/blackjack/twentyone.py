"""Shuffling a list, and the hit-or-stand game that uses it."""

import random

from blackjack.card import Card
from blackjack.scoring import TARGET_SCORE, get_score

HOUSE_STANDS_AT = 17


def shuffle_deck(cards: list[Card], generator: random.Random) -> None:
    """Shuffle a list of any length in place: change the list itself and return nothing.

    For i from the last index down to 1, draw j from 0..i (both ends included) and swap
    the cards at positions i and j. Every order is then equally likely. One more draw, at
    i = 0, does no harm.

    Example: with [a, b, c], drawing j = 0 for i = 2 gives [c, b, a]. Drawing j = 1
    for i = 1 then leaves it so.

    Rules:
    - Draw from `generator`, not from the random module, and do not seed it.
      generator.randrange(n) gives one of 0..n-1; any other even draw is fine too.
    - Follow this method. Another fair shuffle loses the marks for the method.
    - shuffle(), sample() and sorting by random keys earn no marks for method or fairness.
    """
    # BEGIN SOLUTION
    for i in range(len(cards) - 1, 0, -1):
        j = generator.randrange(i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    # END SOLUTION


class TwentyOneGame:
    """One player against the house. This class is given: the `play` command runs it."""

    def __init__(self, generator: random.Random | None = None) -> None:
        self._generator = random.Random() if generator is None else generator
        self.new_game()

    def new_game(self, seed: int | None = None) -> None:
        """Shuffle a fresh pack and deal two cards each. A seed makes the game repeatable."""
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
        """Deal the player a card and return it, or None if the game is over or the deck empty."""
        if self._over or not self._deck:
            return None
        card = self._deal(self._player)
        if self.get_player_score() > TARGET_SCORE:
            self._house[0].set_face_up(True)
            self._over = True
        return card

    def stand(self) -> None:
        """End the player's turn: the house shows its first card and draws."""
        if self._over:
            return
        self._house[0].set_face_up(True)
        while self._deck and self.get_house_score() < HOUSE_STANDS_AT:
            self._deal(self._house)
        self._over = True

    def player_wins(self) -> bool:
        """Return True if the game is over and the player won it. A tie is not a win."""
        player, house = self.get_player_score(), self.get_house_score()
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
