from blackjack.scoring import get_score
from blackjack.stack import Stack

class Deck(Stack):

    @property
    def num_of_cards(self) -> int:
        return len(self)

    def print_deck(self) -> None:
        labels = [str(x) for x in self]
        print(', '.join(labels))

    def total(self, soft_aces: bool=True) -> int:
        cards = [x for x in self]
        return get_score(cards, soft_aces=soft_aces)

    def combine(self, other: 'Deck') -> None:
        n_other = len(other)
        for i in range(n_other):
            self.push(other.pop())

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
