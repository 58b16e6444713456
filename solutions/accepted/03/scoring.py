from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    total = 0
    high_aces = 0
    for card in hand:
        if not card.is_face_up():
            continue
        rank = card.get_rank()
        if rank == Card.ACE and soft_aces:
            total += 11
            high_aces += 1
        elif rank > Card.TEN:
            total += 10
        else:
            total += rank
    while total > TARGET_SCORE and high_aces > 0:
        total -= 10
        high_aces -= 1
    return total
