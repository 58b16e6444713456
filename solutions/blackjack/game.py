"""Blackjack that plays itself, so that we can see what shuffling does to the outcome."""

import random
from enum import Enum

from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.scoring import TARGET_SCORE

PLAYER_DRAWS_UP_TO = 12
PLAYER_STANDS_ABOVE = 17
DEALER_DRAWS_UP_TO = 16


class OutOfCards(IndexError):
    """Given: you may raise this when a card is needed and the main deck is empty."""


class Outcome(Enum):
    """Who won a session."""

    PLAYER = "player"
    DEALER = "dealer"
    TIE = "tie"


def decide_winner(player_total: int, dealer_total: int) -> Outcome:
    """Return the Outcome of a session. The first of these rules that fits decides:

    1. The player is over {{ TARGET_SCORE }}: the dealer wins.
    2. The dealer is on {{ TARGET_SCORE }}: the dealer wins.
    3. The dealer is over {{ TARGET_SCORE }}: the player wins.
    4. The higher total wins.
    5. Equal totals tie.

    Examples: {{ winner(20, 18) }}; {{ winner(TARGET_SCORE, TARGET_SCORE) }}.
    """
    # BEGIN SOLUTION
    if player_total > TARGET_SCORE or dealer_total == TARGET_SCORE:
        return Outcome.DEALER
    if dealer_total > TARGET_SCORE or player_total > dealer_total:
        return Outcome.PLAYER
    if dealer_total > player_total:
        return Outcome.DEALER
    return Outcome.TIE
    # END SOLUTION


class Game:
    """Sessions of blackjack, dealt from one deck.

    Rules for every method:
    - To draw is to move the top card of self.main_deck to a hand. Deal from nowhere else.
    - The hands, self.player and self.dealer, are Decks.
    - Use only the public operations of the hands and the main deck, never their private fields.
    - Every total follows self.soft_aces.
    - Call self.show_table() once each side holds one card, and again after every later card.
      More often is fine.
    - A Game never shuffles, and never asks for input.
    """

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
        """Given: print both hands with their totals, unless the game is quiet."""
        if self.quiet:
            return
        for name, hand in (("Player", self.player), ("Dealer", self.dealer)):
            print(f"{name} ({hand.total(self.soft_aces)}): ", end="")
            hand.print_deck()
        print()

    def play_player(self) -> None:
        """Play the player's turn. Draw until the hand has two cards, then look at its total:

        - Above PLAYER_STANDS_ABOVE: stand (take no card).
        - PLAYER_DRAWS_UP_TO or less: draw until the total is above PLAYER_STANDS_ABOVE.
          No coin is tossed on the way.
        - In between: toss a fair coin once, to stand or to take one card. Then stop.

        Example: holding 10, 2, with 3, 2, 4 to come, the player takes all three and has 21.

        Rule: toss with self.rng, not the random module, and do not seed it. Any fair toss
        will do, such as self.rng.random() < 0.5, and either side may mean "take a card".
        """
        # BEGIN SOLUTION
        while len(self.player) < 2:
            self._draw(self.player)
        total = self.player.total(self.soft_aces)
        if total <= PLAYER_DRAWS_UP_TO:
            while self.player.total(self.soft_aces) <= PLAYER_STANDS_ABOVE:
                self._draw(self.player)
        elif total <= PLAYER_STANDS_ABOVE and self.rng.choice(("hit", "stand")) == "hit":
            self._draw(self.player)
        # END SOLUTION

    def play_dealer(self) -> None:
        """Play the dealer's turn: keep drawing on DEALER_DRAWS_UP_TO or less, then stand.

        {% if DEALER_HITS_SOFT %}
        Also draw on a soft {{ DEALER_DRAWS_UP_TO + 1 }}: that total, with an ace that counts 11.
        {% else %}
        A total with an ace in it is treated like any other.
        {% endif %}

        Example: holding 10, with 6, 2, 9 to come, the dealer takes {{ taken(10, [6, 2, 9]) }}.
        """
        # BEGIN SOLUTION
        while self.dealer.total(self.soft_aces) <= DEALER_DRAWS_UP_TO:
            self._draw(self.dealer)
        # END SOLUTION

    def play_session(self) -> Outcome | None:
        """Play one session and return its Outcome.

        1. Discard both hands. Those cards do not go back into the main deck.
        2. Deal one card to the player, then one to the dealer.
        3. The player's turn; then the dealer's, unless the player is over {{ TARGET_SCORE }}.
        4. Add one to self.player_wins, self.dealer_wins or self.ties, and return the outcome.
           Leave the cards in the hands, to be seen.

        If a card is needed at any point and the main deck is empty, count nothing and
        return None. (One way: raise OutOfCards where you draw, and catch it here.)

        Example: from the top K, 9, Q, 8. The player has K, Q and the dealer 9, 8,
        so player_wins goes up by one and the result is Outcome.PLAYER.
        """
        # BEGIN SOLUTION
        self.player, self.dealer = Deck(), Deck()
        try:
            self.player.push(self._next_card())
            self._draw(self.dealer)
            self.play_player()
            if self.player.total(self.soft_aces) <= TARGET_SCORE:
                self.play_dealer()
        except OutOfCards:
            return None

        outcome = decide_winner(
            self.player.total(self.soft_aces), self.dealer.total(self.soft_aces)
        )
        if outcome is Outcome.PLAYER:
            self.player_wins += 1
        elif outcome is Outcome.DEALER:
            self.dealer_wins += 1
        else:
            self.ties += 1
        return outcome
        # END SOLUTION

    def play(self) -> None:
        """Play up to self.sessions sessions, stopping at the first that returns None.

        Then, unless self.quiet, print a tally that holds the three counts, in any wording.

        Example: Player 4, dealer 5, ties 1
        """
        # BEGIN SOLUTION
        for _ in range(self.sessions):
            if self.play_session() is None:
                break
        if not self.quiet:
            print(f"Player {self.player_wins}, dealer {self.dealer_wins}, ties {self.ties}")

    def _draw(self, hand: Deck) -> None:
        hand.push(self._next_card())
        self.show_table()

    def _next_card(self) -> Card:
        if self.main_deck.is_empty():
            raise OutOfCards
        return self.main_deck.pop()
        # END SOLUTION
