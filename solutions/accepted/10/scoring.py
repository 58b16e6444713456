from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    lookup = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10, 11: 10, 12: 10, 13: 10}
    points_column = []
    for row in hand:
        if row.is_face_up():
            points_column.append(lookup[row.get_rank()])
    subtotal = sum(points_column)
    ace_count = points_column.count(1)
    bonus = 0
    if soft_aces and ace_count >= 1 and (subtotal + 10 <= TARGET_SCORE):
        bonus = 10
    return subtotal + bonus
