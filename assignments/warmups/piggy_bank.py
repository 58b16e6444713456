"""A piggy bank. Add a method to a class that inherits.

These calls are checked:
    bank = PiggyBank(); bank.add_all([1, 2, 5]); bank.balance()  ->  8
    bank = PiggyBank(); bank.add(10); bank.add_all([]); bank.balance()  ->  10
"""


class Account:
    def __init__(self) -> None:
        self._money = 0

    def add(self, amount: int) -> None:
        self._money += amount

    def balance(self) -> int:
        return self._money


class PiggyBank(Account):
    def add_all(self, coins: list[int]) -> None:
        """Add each of the coins. Use the method that you inherit, and not the private field."""
        # TODO: replace the next line with your code.
        raise NotImplementedError
