import random
from enum import Enum

from blackjack.deck import Deck
from blackjack.scoring import TARGET_SCORE

PLAYER_DRAWS_UP_TO = 12
PLAYER_STANDS_ABOVE = 17
DEALER_DRAWS_UP_TO = 16


class OutOfCards(IndexError):
    pass


class Outcome(Enum):
    PLAYER = "player"
    DEALER = "dealer"
    TIE = "tie"


def decide_winner(player_total: int, dealer_total: int) -> Outcome:
    player_bust = player_total > TARGET_SCORE
    dealer_bust = dealer_total > TARGET_SCORE
    if player_bust or dealer_total == TARGET_SCORE:
        return Outcome.DEALER
    if dealer_bust:
        return Outcome.PLAYER
    if player_total == dealer_total:
        return Outcome.TIE
    return Outcome.PLAYER if player_total > dealer_total else Outcome.DEALER


class Game:
    def __init__(
        self,
        main_deck: Deck,
        rng: random.Random,
        sessions: int = 10,
        soft_aces: bool = True,
        quiet: bool = False,
    ) -> None:
        self.main_deck = main_deck
        self.rng = rng
        self.sessions = sessions
        self.soft_aces = soft_aces
        self.quiet = quiet
        self.player = Deck()
        self.dealer = Deck()
        self.player_wins = 0
        self.dealer_wins = 0
        self.ties = 0

    def show_table(self) -> None:
        if self.quiet:
            return
        for name, hand in (("Player", self.player), ("Dealer", self.dealer)):
            print(f"{name} ({hand.total(self.soft_aces)}): ", end="")
            hand.print_deck()
        print()

    def play_player(self) -> None:
        while self.player.num_of_cards < 2:
            self._deal_to(self.player)
        score = self._score(self.player)
        if score > PLAYER_STANDS_ABOVE:
            return
        if score <= PLAYER_DRAWS_UP_TO:
            while self._score(self.player) <= PLAYER_STANDS_ABOVE:
                self._deal_to(self.player)
        elif self._toss_coin():
            self._deal_to(self.player)

    def play_dealer(self) -> None:
        while self._score(self.dealer) <= DEALER_DRAWS_UP_TO:
            self._deal_to(self.dealer)

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        try:
            self._deal_to(self.player, show=False)
            self._deal_to(self.dealer)
            self.play_player()
            if self._score(self.player) <= TARGET_SCORE:
                self.play_dealer()
        except OutOfCards:
            return None
        else:
            outcome = decide_winner(self._score(self.player), self._score(self.dealer))
            self._record(outcome)
            return outcome

    def play(self) -> None:
        for _ in range(self.sessions):
            outcome = self.play_session()
            if outcome is None:
                break
        if self.quiet:
            return
        print(
            f"Final tally: player {self.player_wins}, dealer {self.dealer_wins}, ties {self.ties}"
        )

    def _score(self, hand):
        return hand.total(soft_aces=self.soft_aces)

    def _toss_coin(self):
        return self.rng.random() < 0.5

    def _deal_to(self, hand, show=True):
        if self.main_deck.is_empty():
            raise OutOfCards("The main deck is empty.")
        hand.push(self.main_deck.pop())
        if show:
            self.show_table()

    def _record(self, outcome):
        if outcome is Outcome.PLAYER:
            self.player_wins += 1
        elif outcome is Outcome.DEALER:
            self.dealer_wins += 1
        else:
            self.ties += 1
