"""A shuffle with no luck in it: cut the deck in two and interleave the halves."""

from blackjack.deck import Deck
from blackjack.stack import Stack


def simple_shuffle(deck: Deck) -> None:
    """Shuffle the deck itself, using two stacks, and return nothing.

    Pop the top half onto stack1 and the rest onto stack2. Then pop them back onto the deck
    in turn, stack1 first, until both are empty.

    Example: from the top, 1 2 3 4 5 6 becomes 4 1 5 2 6 3.
    Starting with stack2, which gives 1 4 2 5 3 6, is accepted too.

    With an odd count either half may take the extra card, and whatever remains in one stack
    goes back last. Any size must work, from an empty deck to a shoe of 5,000 cards.

    Rules:
    - Use two extra Stacks or Decks, and no third.
    - Use only push, pop, peek, is_empty, len and num_of_cards: no get_at or delete_at,
      no loop over a stack's cards, no list of cards, no private fields.
      Ranges, lists of stacks and a print_deck() for debugging are fine.
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError
