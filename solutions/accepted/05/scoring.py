from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    points = []
    for thiscard in hand:
        if thiscard.is_face_up():
            number = thiscard.get_rank()
            if number == Card.ACE and soft_aces:
                points.append(11)
            elif number == Card.JACK or number == Card.QUEEN or number == Card.KING:
                points.append(10)
            else:
                points.append(number)
    while sum(points) > TARGET_SCORE and 11 in points:
        points.remove(11)
        points.append(1)
    return sum(points)
