from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    t = 0
    a = 0
    for c in hand:
        if c.is_face_up():
            x = c.get_rank()
            if x > 10:
                x = 10
            if x == 1:
                a = 10
            t += x
    if soft_aces and t + a <= TARGET_SCORE:
        return t + a
    return t
