from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    vals = [min(c.get_rank(), 10) for c in hand if c.is_face_up()]
    s = sum(vals)
    if soft_aces and 1 in vals and (s + 10 <= TARGET_SCORE):
        s += 10
    return s
