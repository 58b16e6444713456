"""What a hand of cards is worth."""

from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    """Return the score of a list of cards, as an int.

    - A face-down card counts nothing. An empty hand scores 0.
    - 2 to 10 count their number. Jack, queen and king count 10.
    - An ace counts 11 if the whole hand then stays within TARGET_SCORE, otherwise 1.
      The order of the cards makes no difference.
    - With soft_aces=False, an ace always counts 1.
    - Leave the list and its cards as they were.

    Examples: A, K scores 21.   A, 5, 8 scores 14.   A, A scores 12.   K, A, A scores 12.

    Rule: the limit comes from TARGET_SCORE. Do not write the number 21 or 22 here or in a
    helper. Comments, strings and a `__main__` block may have them.
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError
