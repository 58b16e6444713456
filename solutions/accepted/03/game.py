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
    if player_total > TARGET_SCORE:
        return Outcome.DEALER
    if dealer_total == TARGET_SCORE:
        return Outcome.DEALER
    if dealer_total > TARGET_SCORE:
        return Outcome.PLAYER
    if player_total > dealer_total:
        return Outcome.PLAYER
    if player_total < dealer_total:
        return Outcome.DEALER
    return Outcome.TIE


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
            self.draw_card(self.player)
        total = self.player.total(self.soft_aces)
        if total > PLAYER_STANDS_ABOVE:
            return
        if total <= PLAYER_DRAWS_UP_TO:
            while total <= PLAYER_STANDS_ABOVE:
                self.draw_card(self.player)
                total = self.player.total(self.soft_aces)
        elif self.rng.random() < 0.5:
            self.draw_card(self.player)

    def draw_card(self, hand):
        if self.main_deck.is_empty():
            raise OutOfCards("No cards left")
        card = self.main_deck.pop()
        hand.push(card)
        self.show_table()

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            self.draw_card(self.dealer)

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        try:
            self.draw_card(self.player)
            self.draw_card(self.dealer)
            self.play_player()
            player_total = self.player.total(self.soft_aces)
            if player_total <= TARGET_SCORE:
                self.play_dealer()
            dealer_total = self.dealer.total(self.soft_aces)
        except OutOfCards:
            return None
        result = decide_winner(player_total, dealer_total)
        if result == Outcome.PLAYER:
            self.player_wins += 1
        elif result == Outcome.DEALER:
            self.dealer_wins += 1
        else:
            self.ties += 1
        return result

    def play(self) -> None:
        for i in range(self.sessions):
            result = self.play_session()
            if result is None:
                break
        if not self.quiet:
            print(
                f"Player wins: {self.player_wins}, Dealer wins: {self.dealer_wins}, Ties: {self.ties}"
            )
