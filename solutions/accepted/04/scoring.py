from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    score = 0
    aces = 0
    for card in hand:
        if card.is_face_up():
            rank = card.get_rank()
            if rank == Card.ACE:
                aces += 1
                score += 1
            elif rank > 10:
                score += 10
            else:
                score += rank
    if soft_aces and aces > 0 and (score + 10 <= TARGET_SCORE):
        score += 10
    return score
