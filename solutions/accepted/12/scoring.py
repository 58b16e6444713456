from blackjack.card import Card

TARGET_SCORE = 21


def _options(rank: int, soft_aces: bool) -> tuple[int, ...]:
    if rank == Card.ACE:
        return (1, 11) if soft_aces else (1,)
    return (min(rank, Card.TEN),)


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    totals = {0}
    for card in filter(Card.is_face_up, hand):
        values = _options(card.get_rank(), soft_aces)
        totals = {total + value for total in totals for value in values}
        lowest = min(totals)
        totals = {total for total in totals if total <= TARGET_SCORE} or {lowest}
    return max(totals)
