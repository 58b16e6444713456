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
    if player_total > TARGET_SCORE or dealer_total == TARGET_SCORE:
        return Outcome.DEALER
    if dealer_total > TARGET_SCORE or player_total > dealer_total:
        return Outcome.PLAYER
    if dealer_total > player_total:
        return Outcome.DEALER
    return Outcome.TIE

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
        while len(self.player) < 2:
            self._draw(self.player)
        total = self.player.total(self.soft_aces)
        if total <= PLAYER_DRAWS_UP_TO:
            while self.player.total(self.soft_aces) <= PLAYER_STANDS_ABOVE:
                self._draw(self.player)
        elif total <= PLAYER_STANDS_ABOVE and self.rng.choice(('hit', 'stand')) == 'hit':
            self._draw(self.player)

    def play_dealer(self) -> None:
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            self._draw(self.dealer)

    def play_session(self) -> Outcome | None:
        self.player, self.dealer = (Deck(), Deck())
        try:
            self.player.push(self._next_card())
            self._draw(self.dealer)
            self.play_player()
            if self.player.total(self.soft_aces) <= TARGET_SCORE:
                self.play_dealer()
        except OutOfCards:
            return None
        outcome = decide_winner(self.player.total(self.soft_aces), self.dealer.total(self.soft_aces))
        if outcome is Outcome.PLAYER:
            self.player_wins += 1
        elif outcome is Outcome.DEALER:
            self.dealer_wins += 1
        else:
            self.ties += 1
        return outcome

    def play(self) -> None:
        for _ in range(self.sessions):
            if self.play_session() is None:
                break
        if not self.quiet:
            print(f'Player {self.player_wins}, dealer {self.dealer_wins}, ties {self.ties}')

    def _draw(self, hand: Deck) -> None:
        hand.push(self._next_card())
        self.show_table()

    def _next_card(self) -> Card:
        if self.main_deck.is_empty():
            raise OutOfCards
        return self.main_deck.pop()
