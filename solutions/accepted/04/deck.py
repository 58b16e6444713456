from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    @property
    def num_of_cards(self) -> int:
        return len(self)

    def print_deck(self) -> None:
        for i in range(1, len(self) + 1):
            print(self.get_at(i))

    def total(self, soft_aces: bool = True) -> int:
        cards = []
        for i in range(1, len(self) + 1):
            cards.append(self.get_at(i))
        return get_score(cards, soft_aces)

    def combine(self, other: "Deck") -> None:
        amount = other.num_of_cards
        for i in range(0, amount):
            self.push(other.pop())

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
