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
    if player_total > 21:
        winner = Outcome.DEALER
    elif dealer_total == 21:
        winner = Outcome.DEALER
    elif dealer_total > 21:
        winner = Outcome.PLAYER
    elif player_total > dealer_total:
        winner = Outcome.PLAYER
    elif dealer_total > player_total:
        winner = Outcome.DEALER
    else:
        winner = Outcome.TIE
    return winner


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
            self.player_draw()
        player_total = self.player.total(self.soft_aces)
        if player_total <= PLAYER_DRAWS_UP_TO:
            while player_total <= PLAYER_STANDS_ABOVE:
                self.player_draw()
                player_total = self.player.total(self.soft_aces)
        elif player_total > PLAYER_DRAWS_UP_TO and player_total <= PLAYER_STANDS_ABOVE:
            coin_toss = self.rng.random()
            if coin_toss < 0.5:
                self.player_draw()

    def player_draw(self):
        if self.main_deck.is_empty():
            raise OutOfCards("The deck is empty")
        new_card = self.main_deck.pop()
        self.player.push(new_card)
        self.show_table()

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            self.dealer_draw()

    def dealer_draw(self):
        if self.main_deck.is_empty():
            raise OutOfCards("The deck is empty")
        new_card = self.main_deck.pop()
        self.dealer.push(new_card)
        self.show_table()

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        try:
            self.player_draw()
            self.dealer_draw()
            self.play_player()
            player_total = self.player.total(self.soft_aces)
            if player_total <= 21:
                self.play_dealer()
            dealer_total = self.dealer.total(self.soft_aces)
            outcome = decide_winner(player_total, dealer_total)
            if outcome == Outcome.PLAYER:
                self.player_wins = self.player_wins + 1
            elif outcome == Outcome.DEALER:
                self.dealer_wins = self.dealer_wins + 1
            else:
                self.ties = self.ties + 1
            return outcome
        except OutOfCards:
            return None

    def play(self) -> None:
        sessions_played = 0
        while sessions_played < self.sessions:
            outcome = self.play_session()
            if outcome == None:
                break
            sessions_played = sessions_played + 1
        if self.quiet == False:
            print(f"Player {self.player_wins}, dealer {self.dealer_wins}, ties {self.ties}")
