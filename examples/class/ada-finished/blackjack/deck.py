from blackjack.scoring import get_score
from blackjack.stack import Stack

class Deck(Stack):

    @property
    def num_of_cards(self) -> int:
        return super().__len__()

    def print_deck(self) -> None:
        output: str = ''
        for card in self:
            if output != '':
                output += ', '
            output += str(card)
        print(output)

    def total(self, soft_aces: bool=True) -> int:
        return get_score(list(self), soft_aces=soft_aces)

    def combine(self, other: 'Deck') -> None:
        if other is self:
            return
        while not other.is_empty():
            self.push(other.pop())

    @property
    def numOfCards(self) -> int:
        return self.num_of_cards

    def printDeck(self) -> None:
        self.print_deck()
