"""A trip. Write a property, and read one.

These calls are checked:
    Trip(120, 2).speed  ->  60.0
    Trip(120, 2).is_fast()  ->  False
    Trip(300, 2).is_fast()  ->  True
"""


class Trip:
    def __init__(self, km: int, hours: int) -> None:
        self._km = km
        self._hours = hours

    @property
    def speed(self) -> float:
        """The kilometres, divided by the hours."""
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def is_fast(self) -> bool:
        """Return True if the speed is above 100. Read the property."""
        # TODO: replace the next line with your code.
        raise NotImplementedError
