from blackjack.scoring import get_score
from blackjack.stack import Stack


class Deck(Stack):
    @property
    def num_of_cards(self) -> int:
        quantity = len(self)
        return quantity

    def print_deck(self) -> None:
        for one_card in self:
            text = str(one_card)
            print(f"- {text}")

    def total(self, soft_aces: bool = True) -> int:
        list_cards = list(self)
        result = get_score(list_cards, soft_aces)
        return result

    def combine(self, other: "Deck") -> None:
        quantity = len(other)
        for i in range(quantity):
            one_card = other.pop()
            self.push(one_card)

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
