from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    @property
    def num_of_cards(self) -> int:
        return len(self)

    def print_deck(self) -> None:
        for c in self:
            print(c)

    def total(self, soft_aces: bool = True) -> int:
        return get_score(list(self), soft_aces)

    def combine(self, other: "Deck") -> None:
        while len(other) > 0:
            c = other.pop()
            self.push(c)

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
