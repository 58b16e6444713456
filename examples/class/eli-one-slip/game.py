import random
from enum import Enum
from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.scoring import TARGET_SCORE
PLAYER_DRAWS_UP_TO = 12
PLAYER_STANDS_ABOVE = 17
DEALER_DRAWS_UP_TO = 16

class OutOfCards(IndexError):
    pass

class Outcome(Enum):
    PLAYER = 'player'
    DEALER = 'dealer'
    TIE = 'tie'

def decide_winner(player_total: int, dealer_total: int) -> Outcome:
    if _is_bust(player_total):
        return Outcome.DEALER
    if dealer_total == TARGET_SCORE:
        return Outcome.DEALER
    if _is_bust(dealer_total):
        return Outcome.PLAYER
    if player_total == dealer_total:
        return Outcome.TIE
    return Outcome.PLAYER if player_total > dealer_total else Outcome.DEALER

def _is_bust(total: int) -> bool:
    return total > TARGET_SCORE

class Game:

    def __init__(self, main_deck: Deck, rng: random.Random, sessions: int=10, soft_aces: bool=True, quiet: bool=False) -> None:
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
        for name, hand in (('Player', self.player), ('Dealer', self.dealer)):
            print(f'{name} ({hand.total(self.soft_aces)}): ', end='')
            hand.print_deck()
        print()

    def play_player(self) -> None:
        while self.player.num_of_cards < 2:
            self.__hit(self.player)
        initial_total: int = self.player.total(self.soft_aces)
        if initial_total > PLAYER_STANDS_ABOVE:
            return
        if initial_total <= PLAYER_DRAWS_UP_TO:
            while self.player.total(self.soft_aces) <= PLAYER_STANDS_ABOVE:
                self.__hit(self.player)
        elif self.__toss_coin():
            self.__hit(self.player)

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            self.__hit(self.dealer)

    def play_session(self) -> Outcome | None:
        try:
            self.__start_session()
            self.play_player()
            if not _is_bust(self.player.total(self.soft_aces)):
                self.play_dealer()
        except OutOfCards:
            return None
        outcome: Outcome = decide_winner(self.player.total(self.soft_aces), self.dealer.total(self.soft_aces))
        self.__update_statistics(outcome)
        return outcome

    def play(self) -> None:
        for i in range(self.sessions):
            outcome = self.play_session()
            if outcome is None:
                break
        if not self.quiet:
            print(f'Player {self.player_wins}, dealer {self.dealer_wins}, ties {self.ties}')

    def __start_session(self) -> None:
        self.player = Deck()
        self.dealer = Deck()
        self.player.push(self.__next_card())
        self.dealer.push(self.__next_card())
        self.show_table()

    def __next_card(self) -> Card:
        if self.main_deck.is_empty():
            raise OutOfCards('Main deck is empty')
        return self.main_deck.pop()

    def __hit(self, hand: Deck) -> None:
        hand.push(self.__next_card())
        self.show_table()

    def __toss_coin(self) -> bool:
        return self.rng.random() < 0.5

    def __update_statistics(self, outcome: Outcome) -> None:
        if outcome is Outcome.PLAYER:
            self.player_wins += 1
        elif outcome is Outcome.DEALER:
            self.dealer_wins += 1
        else:
            self.ties += 1
