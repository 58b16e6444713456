"""A bank account. All amounts are whole numbers of cents."""


class Account:
    """Money that belongs to one person. The balance is never below 0."""

    def __init__(self, balance: int = 0) -> None:
        """Open the account with this balance. Raise ValueError if it is below 0."""
        # BEGIN SOLUTION
        if balance < 0:
            raise ValueError("an account cannot start in debt")
        self._balance = balance
        self._changes: list[int] = []
        # END SOLUTION

    def balance(self) -> int:
        """Return how much the account holds.

        Example: Account(500).balance() is 500.
        """
        # BEGIN SOLUTION
        return self._balance
        # END SOLUTION

    def deposit(self, amount: int) -> None:
        """Add the amount to the balance. Raise ValueError unless the amount is above 0."""
        # BEGIN SOLUTION
        if amount <= 0:
            raise ValueError("a deposit must be above 0")
        self._balance += amount
        self._changes.append(amount)
        # END SOLUTION

    def withdraw(self, amount: int) -> bool:
        """Take the amount out and return True. Raise ValueError unless the amount is above 0.

        If the account holds less than the amount, change nothing and return False.
        """
        # BEGIN SOLUTION
        if amount <= 0:
            raise ValueError("a withdrawal must be above 0")
        if amount > self._balance:
            return False
        self._balance -= amount
        self._changes.append(-amount)
        return True
        # END SOLUTION

    def history(self) -> list[int]:
        """Return a new list of the changes so far, oldest first. A withdrawal is negative.

        Example: after deposit(300) and withdraw(100), it is [300, -100].
        """
        # BEGIN SOLUTION
        return list(self._changes)
        # END SOLUTION
