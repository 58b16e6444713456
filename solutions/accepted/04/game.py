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
    result = Outcome.TIE
    if player_total > TARGET_SCORE:
        result = Outcome.DEALER
    elif dealer_total == TARGET_SCORE:
        result = Outcome.DEALER
    elif dealer_total > TARGET_SCORE:
        result = Outcome.PLAYER
    elif player_total > dealer_total:
        result = Outcome.PLAYER
    elif player_total < dealer_total:
        result = Outcome.DEALER
    return result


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
            self.dealCard(self.player)
        if self.getPlayerTotal() <= PLAYER_DRAWS_UP_TO:
            while self.getPlayerTotal() <= PLAYER_STANDS_ABOVE:
                self.dealCard(self.player)
        elif self.getPlayerTotal() <= PLAYER_STANDS_ABOVE:
            coinFlip = self.rng.randrange(2)
            if coinFlip == 1:
                self.dealCard(self.player)

    def play_dealer(self) -> None:
        while self.getDealerTotal() <= DEALER_DRAWS_UP_TO:
            self.dealCard(self.dealer)

    def play_session(self) -> Outcome | None:
        result = None
        self.player = Deck()
        self.dealer = Deck()
        try:
            self.dealCard(self.player)
            self.dealCard(self.dealer)
            self.play_player()
            if self.getPlayerTotal() <= TARGET_SCORE:
                self.play_dealer()
            result = decide_winner(self.getPlayerTotal(), self.getDealerTotal())
            if result == Outcome.PLAYER:
                self.player_wins += 1
            elif result == Outcome.DEALER:
                self.dealer_wins += 1
            else:
                self.ties += 1
        except OutOfCards:
            result = None
        return result

    def play(self) -> None:
        numPlayed = 0
        keepGoing = True
        while keepGoing and numPlayed < self.sessions:
            if self.play_session() == None:
                keepGoing = False
            numPlayed += 1
        if not self.quiet:
            print("Player wins: " + str(self.player_wins))
            print("Dealer wins: " + str(self.dealer_wins))
            print("Ties: " + str(self.ties))

    def dealCard(self, hand):
        if self.main_deck.is_empty():
            raise OutOfCards("No cards remaining")
        hand.push(self.main_deck.pop())
        self.show_table()

    def getPlayerTotal(self):
        return self.player.total(self.soft_aces)

    def getDealerTotal(self):
        return self.dealer.total(self.soft_aces)
