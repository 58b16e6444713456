# An invented student's work.
class Account:

    def __init__(self, balance: int = 0) -> None:
        if balance < 0:
            raise ValueError("an account cannot start in debt")
        self._cents = balance
        self._log: list[int] = []

    def balance(self) -> int:
        return self._cents

    def deposit(self, amount: int) -> None:
        if amount <= 0:
            raise ValueError("a deposit must be above 0")
        self._cents += amount
        self._log.append(amount)

    def withdraw(self, amount: int) -> bool:
        if amount <= 0:
            raise ValueError("a withdrawal must be above 0")
        if amount > self._cents:
            return False
        self._cents -= amount
        self._log.append(-amount)
        return True

    def history(self) -> list[int]:
        return self._log[:]
