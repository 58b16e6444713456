"""A deck is a stack of cards. So is a hand, and so is a shoe of several packs."""

from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    """A Stack of Cards. Deck() is empty, and inherits push, pop and the rest.

    Rules:
    - Deck stays a subclass of Stack, and the cards live in that stack alone.
      A temporary list inside a method is fine; a second store of the cards is not.
    - Use only Stack's public operations, never its private fields or helpers.
    """

    @property
    def num_of_cards(self) -> int:
        """How many cards the deck holds now. As a property, it is read without brackets.

        Example: after two pushes, deck.num_of_cards is 2.
        """
        # BEGIN SOLUTION
        return len(self)
        # END SOLUTION

    def print_deck(self) -> None:
        """Print str(card) for every card, top first, in any layout. Change nothing.

        Example: after pushing the ace and then the king of hearts, it could print
            King of Hearts, Ace of Hearts
        """
        # BEGIN SOLUTION
        print(", ".join(str(card) for card in self))
        # END SOLUTION

    def total(self, soft_aces: bool = True) -> int:
        """Return the score of the deck's cards, by the rules of get_score. Change nothing.

        Example: for an ace and a 5, total() is 16 and total(soft_aces=False) is 6.
        """
        # BEGIN SOLUTION
        return get_score(list(self), soft_aces)
        # END SOLUTION

    def combine(self, other: "Deck") -> None:
        """Move every card of another deck onto this one, in any order, leaving that one empty.

        Example: with 52 cards in each, shoe.combine(pack) leaves 104 in shoe and 0 in pack.
        """
        # BEGIN SOLUTION
        for _ in range(len(other)):
            self.push(other.pop())
        # END SOLUTION

    # Given: other spellings of two names. You can ignore them.

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
