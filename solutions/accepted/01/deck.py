from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    @property
    def num_of_cards(self) -> int:
        return len(self)

    def print_deck(self) -> None:
        for card in self:
            print(str(card))

    def total(self, soft_aces: bool = True) -> int:
        cards = list(self)
        return get_score(cards, soft_aces)

    def combine(self, other: "Deck") -> None:
        while not other.is_empty():
            self.push(other.pop())

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
