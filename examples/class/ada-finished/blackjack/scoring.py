from blackjack.card import Card
TARGET_SCORE = 21

def get_score(hand: list[Card], soft_aces: bool=True) -> int:
    total = 0
    has_ace = False
    for card in hand:
        if card.is_face_up():
            rank = card.get_rank()
            total += 10 if rank >= Card.TEN else rank
            if rank == Card.ACE:
                has_ace = True
    if soft_aces and has_ace and (total + 10 <= TARGET_SCORE):
        return total + 10
    return total
