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
        # BEGIN SOLUTION
        return self._km / self._hours
        # END SOLUTION

    def is_fast(self) -> bool:
        """Return True if the speed is above 100. Read the property."""
        # BEGIN SOLUTION
        return self.speed > 100
        # END SOLUTION
