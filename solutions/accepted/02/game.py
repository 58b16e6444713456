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
            card = self.main_deck.pop()
            self.player.push(card)
            self.show_table()
        total = self.player.total(self.soft_aces)
        if total <= PLAYER_DRAWS_UP_TO:
            while total <= PLAYER_STANDS_ABOVE:
                card = self.main_deck.pop()
                self.player.push(card)
                self.show_table()
                total = self.player.total(self.soft_aces)
        elif total <= PLAYER_STANDS_ABOVE:
            coin = self.rng.randint(0, 1)
            if coin == 1:
                card = self.main_deck.pop()
                self.player.push(card)
                self.show_table()

    def play_dealer(self) -> None:
        total = self.dealer.total(self.soft_aces)
        while total <= DEALER_DRAWS_UP_TO:
            card = self.main_deck.pop()
            self.dealer.push(card)
            self.show_table()
            total = self.dealer.total(self.soft_aces)

    def play_session(self) -> Outcome | None:
        self.player = Deck()
        self.dealer = Deck()
        try:
            self.player.push(self.main_deck.pop())
            self.dealer.push(self.main_deck.pop())
            self.show_table()
            self.play_player()
            if self.player.total(self.soft_aces) <= TARGET_SCORE:
                self.play_dealer()
        except IndexError:
            return None
        player_total = self.player.total(self.soft_aces)
        dealer_total = self.dealer.total(self.soft_aces)
        result = decide_winner(player_total, dealer_total)
        if result == Outcome.PLAYER:
            self.player_wins = self.player_wins + 1
        elif result == Outcome.DEALER:
            self.dealer_wins = self.dealer_wins + 1
        else:
            self.ties = self.ties + 1
        return result

    def play(self) -> None:
        for i in range(self.sessions):
            result = self.play_session()
            if result == None:
                break
        if self.quiet == False:
            print("Player wins:", self.player_wins)
            print("Dealer wins:", self.dealer_wins)
            print("Ties:", self.ties)
