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
    # BEGIN SOLUTION
    total = 0
    has_ace = False
    for card in hand:
        if card.is_face_up():
            rank = card.get_rank()
            total += 10 if rank >= Card.TEN else rank
            if rank == Card.ACE:
                has_ace = True
    # Two aces at 11 would already be too much, so at most one is raised from 1.
    if soft_aces and has_ace and total + 10 <= TARGET_SCORE:
        return total + 10
    return total
    # END SOLUTION
