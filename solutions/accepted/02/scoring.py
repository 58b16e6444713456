from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    total_score = 0
    number_of_aces = 0
    for card in hand:
        if card.is_face_up() == True:
            if card.get_rank() == Card.ACE:
                number_of_aces = number_of_aces + 1
                total_score = total_score + 1
            elif (
                card.get_rank() == Card.JACK
                or card.get_rank() == Card.QUEEN
                or card.get_rank() == Card.KING
            ):
                total_score = total_score + 10
            else:
                total_score = total_score + card.get_rank()
    if soft_aces == True and number_of_aces > 0:
        if total_score + 10 <= TARGET_SCORE:
            total_score = total_score + 10
    return total_score
