"""A phone. Call a helper method, and catch the error that it raises.

These calls are checked:
    Phone(5).call(3)  ->  'finished'
    Phone(2).call(3)  ->  'cut off'
    phone = Phone(5); phone.call(3); phone.call(3)  ->  'cut off'
"""


class FlatBattery(Exception):
    """Raised when there is no charge left."""


class Phone:
    def __init__(self, charge: int) -> None:
        self._charge = charge

    def _use_a_minute(self) -> None:
        if self._charge == 0:
            raise FlatBattery
        self._charge -= 1

    def call(self, minutes: int) -> str:
        """Call the helper once for each minute. Return "finished", or "cut off" if it raises."""
        # BEGIN SOLUTION
        try:
            for _ in range(minutes):
                self._use_a_minute()
        except FlatBattery:
            return "cut off"
        return "finished"
        # END SOLUTION
