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
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def press(self) -> None:
        """Add one to that field."""
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def is_on(self) -> bool:
        """Return True after an odd number of presses. A number n is odd if n % 2 == 1."""
        # TODO: replace the next line with your code.
        raise NotImplementedError
