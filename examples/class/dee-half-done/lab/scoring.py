from blackjack.card import Card
TARGET_SCORE = 21

def get_score(hand: list[Card], soft_aces: bool=True) -> int:
    ranks = [x.get_rank() for x in hand if x.is_face_up()]
    values = [min(x, 10) for x in ranks]
    hard_sum = sum(values)
    soft_sum = hard_sum + 10
    if soft_aces and Card.ACE in ranks and (soft_sum <= TARGET_SCORE):
        return soft_sum
    return hard_sum
