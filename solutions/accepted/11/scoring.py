from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    points = 0
    has_ace = False
    for card in hand:
        if not card.is_face_up():
            continue
        if card.get_rank() == Card.ACE:
            has_ace = True
        if card.get_rank() >= Card.JACK:
            points += 10
        else:
            points += card.get_rank()
    if has_ace and soft_aces:
        if points + 10 <= TARGET_SCORE:
            points += 10
    return points
