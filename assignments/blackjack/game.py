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

    1. The player is over 21: the dealer wins.
    2. The dealer is on 21: the dealer wins.
    3. The dealer is over 21: the player wins.
    4. The higher total wins.
    5. Equal totals tie.

    Examples: decide_winner(20, 18) is Outcome.PLAYER; decide_winner(21, 21) is Outcome.DEALER.
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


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
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def play_dealer(self) -> None:
        """Play the dealer's turn: keep drawing on DEALER_DRAWS_UP_TO or less, then stand.

        A total with an ace in it is treated like any other.

        Example: holding 10, with 6, 2, 9 to come, the dealer takes the 6 and the 2.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def play_session(self) -> Outcome | None:
        """Play one session and return its Outcome.

        1. Discard both hands. Those cards do not go back into the main deck.
        2. Deal one card to the player, then one to the dealer.
        3. The player's turn; then the dealer's, unless the player is over 21.
        4. Add one to self.player_wins, self.dealer_wins or self.ties, and return the outcome.
           Leave the cards in the hands, to be seen.

        If a card is needed at any point and the main deck is empty, count nothing and
        return None. (One way: raise OutOfCards where you draw, and catch it here.)

        Example: from the top K, 9, Q, 8. The player has K, Q and the dealer 9, 8,
        so player_wins goes up by one and the result is Outcome.PLAYER.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def play(self) -> None:
        """Play up to self.sessions sessions, stopping at the first that returns None.

        Then, unless self.quiet, print a tally that holds the three counts, in any wording.

        Example: Player 4, dealer 5, ties 1
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError
