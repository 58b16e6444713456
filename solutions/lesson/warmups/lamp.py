"""A lamp. Write a class that remembers how often it was pressed.

These calls are checked:
    Lamp().is_on()  ->  False
    lamp = Lamp(); lamp.press(); lamp.is_on()  ->  True
    lamp = Lamp(); lamp.press(); lamp.press(); lamp.is_on()  ->  False
    one = Lamp(); other = Lamp(); one.press(); other.is_on()  ->  False
"""


class Lamp:
    def __init__(self) -> None:
        """Start a field that counts the presses, at 0."""
        # BEGIN SOLUTION
        self._presses = 0
        # END SOLUTION

    def press(self) -> None:
        """Add one to that field."""
        # BEGIN SOLUTION
        self._presses += 1
        # END SOLUTION

    def is_on(self) -> bool:
        """Return True after an odd number of presses. A number n is odd if n % 2 == 1."""
        # BEGIN SOLUTION
        return self._presses % 2 == 1
        # END SOLUTION
