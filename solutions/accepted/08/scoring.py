from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    points = 0
    aces = 0
    for x in hand:
        if x.is_face_up() == False:
            points += 0
        elif x.get_rank() == 1:
            aces += 1
        elif x.get_rank() >= 2 and x.get_rank() <= 10:
            points += x.get_rank()
        else:
            points += 10
    if aces == 0:
        return points
    elif soft_aces and points + 11 + (aces - 1) <= TARGET_SCORE:
        return points + 11 + (aces - 1)
    else:
        return points + aces
