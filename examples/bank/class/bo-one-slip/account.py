# An invented student's work.
class Account:

    def __init__(self, balance: int = 0) -> None:
        if balance < 0:
            raise ValueError("an account cannot start in debt")
        self._balance = balance
        self._changes: list[int] = []

    def balance(self) -> int:
        return self._balance

    def deposit(self, amount: int) -> None:
        if amount <= 0:
            raise ValueError("a deposit must be above 0")
        self._balance += amount
        self._changes.append(amount)

    def withdraw(self, amount: int) -> bool:
        if amount <= 0:
            raise ValueError("a withdrawal must be above 0")
        if amount >= self._balance:
            return False
        self._balance -= amount
        self._changes.append(-amount)
        return True

    def history(self) -> list[int]:
        return list(self._changes)
