from blackjack.card import Card

TARGET_SCORE = 21


def get_score(hand: list[Card], soft_aces: bool = True) -> int:
    totalScore = 0
    numAces = 0
    for i in range(len(hand)):
        currCard = hand[i]
        if currCard.is_face_up():
            currRank = currCard.get_rank()
            if currRank == Card.ACE and soft_aces:
                totalScore += 11
                numAces += 1
            elif currRank >= Card.JACK:
                totalScore += 10
            else:
                totalScore += currRank
    while totalScore > TARGET_SCORE and numAces > 0:
        totalScore -= 10
        numAces -= 1
    return totalScore
