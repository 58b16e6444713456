from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    @property
    def num_of_cards(self) -> int:
        return len(self)

    def print_deck(self) -> None:
        print(" | ".join([str(c) for c in self]))

    def total(self, soft_aces: bool = True) -> int:
        return get_score([c for c in self], soft_aces)

    def combine(self, other: "Deck") -> None:
        cnt = len(other)
        for n in range(cnt):
            self.push(other.pop())

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
