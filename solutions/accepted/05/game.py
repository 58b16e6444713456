import random
from enum import Enum

from blackjack.deck import Deck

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
    p, d = (player_total, dealer_total)
    if p > 21 or d == 21:
        return Outcome.DEALER
    if d > 21 or p > d:
        return Outcome.PLAYER
    if d > p:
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
        p = self.player
        while len(p) < 2:
            self.hit(p)
        if p.total(self.soft_aces) < 13:
            while p.total(self.soft_aces) < 18:
                self.hit(p)
        elif p.total(self.soft_aces) < 18:
            if self.rng.random() < 0.5:
                self.hit(p)

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) < 17:
            self.hit(self.dealer)

    def hit(self, h):
        h.push(self.main_deck.pop())
        self.show_table()

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        try:
            self.hit(self.player)
            self.hit(self.dealer)
            self.play_player()
            p = self.player.total(self.soft_aces)
            if p < 22:
                self.play_dealer()
        except IndexError:
            return None
        w = decide_winner(p, self.dealer.total(self.soft_aces))
        if w == Outcome.TIE:
            self.ties += 1
        elif w == Outcome.PLAYER:
            self.player_wins += 1
        else:
            self.dealer_wins += 1
        return w

    def play(self) -> None:
        for i in range(self.sessions):
            if not self.play_session():
                break
        if not self.quiet:
            print("player", self.player_wins, "dealer", self.dealer_wins, "ties", self.ties)
