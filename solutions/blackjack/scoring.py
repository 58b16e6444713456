"""What a hand of cards is worth."""

from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    """Return the score of a list of cards, as an int.

    - A face-down card counts nothing. An empty hand scores 0.
    - 2 to 10 count their number. Jack, queen and king count 10.
    - An ace counts 11 if the whole hand then stays within TARGET_SCORE, otherwise 1.
      The order of the cards makes no difference.
    {% if TARGET_SCORE >= 22 %}
    - At most one ace counts 11.
    {% endif %}
    - With soft_aces=False, an ace always counts 1.
    {% if rules.aces_may_count_one %}
    - In this course, you may count every ace as 1, whatever soft_aces is.
    {% endif %}
    - Leave the list and its cards as they were.

    Examples: {{ scores("A, K", "A, 5, 8", "A, A", "K, A, A") }}

    Rule: the limit comes from TARGET_SCORE. Do not write the number {{ LIMITS }} here or in a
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
    # At most one ace is raised from 1 to 11.
    if soft_aces and has_ace and total + 10 <= TARGET_SCORE:
        return total + 10
    return total
    # END SOLUTION
