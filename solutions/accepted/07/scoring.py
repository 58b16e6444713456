from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    ranks = [c.get_rank() for c in hand if c.is_face_up()]
    hard = sum(min(r, 10) for r in ranks)
    soft = hard + 10
    return soft if soft_aces and Card.ACE in ranks and (soft <= TARGET_SCORE) else hard
