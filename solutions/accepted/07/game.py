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
        return Outcome.DEALER
    elif dealer_total == 21:
        return Outcome.DEALER
    elif dealer_total > 21:
        return Outcome.PLAYER
    elif player_total > dealer_total:
        return Outcome.PLAYER
    elif dealer_total > player_total:
        return Outcome.DEALER
    else:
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
        while len(self.player) < 2:
            if self.main_deck.is_empty():
                raise OutOfCards
            self.player.push(self.main_deck.pop())
            self.show_table()
        total = self.player.total(self.soft_aces)
        if total > PLAYER_STANDS_ABOVE:
            pass
        elif total <= PLAYER_DRAWS_UP_TO:
            while self.player.total(self.soft_aces) <= PLAYER_STANDS_ABOVE:
                if self.main_deck.is_empty():
                    raise OutOfCards
                self.player.push(self.main_deck.pop())
                self.show_table()
        else:
            coin = self.rng.choice(["heads", "tails"])
            if coin == "heads":
                if self.main_deck.is_empty():
                    raise OutOfCards
                self.player.push(self.main_deck.pop())
                self.show_table()

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            if self.main_deck.is_empty():
                raise OutOfCards
            self.dealer.push(self.main_deck.pop())
            self.show_table()

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        if self.main_deck.is_empty():
            return None
        self.player.push(self.main_deck.pop())
        if self.main_deck.is_empty():
            return None
        self.dealer.push(self.main_deck.pop())
        self.show_table()
        try:
            self.play_player()
            if self.player.total(self.soft_aces) <= 21:
                self.play_dealer()
        except OutOfCards:
            return None
        player_score = self.player.total(self.soft_aces)
        dealer_score = self.dealer.total(self.soft_aces)
        winner = decide_winner(player_score, dealer_score)
        if winner == Outcome.PLAYER:
            self.player_wins = self.player_wins + 1
        if winner == Outcome.DEALER:
            self.dealer_wins = self.dealer_wins + 1
        if winner == Outcome.TIE:
            self.ties = self.ties + 1
        return winner

    def play(self) -> None:
        for i in range(self.sessions):
            result = self.play_session()
            if result == None:
                break
        if self.quiet == False:
            print("Player", self.player_wins, ", dealer", self.dealer_wins, ", ties", self.ties)
