"""A freezer. Compare a value with a class's constants.

These calls are checked:
    needs_alarm(-20)  ->  False
    needs_alarm(-10)  ->  True
    needs_alarm(-30)  ->  True
    needs_alarm(Freezer.COLDEST)  ->  False
    needs_alarm(Freezer.WARMEST)  ->  False
"""


class Freezer:
    COLDEST = -24
    WARMEST = -18


def needs_alarm(degrees: int) -> bool:
    """Return True if it is colder than the coldest, or warmer than the warmest."""
    # BEGIN SOLUTION
    return degrees < Freezer.COLDEST or degrees > Freezer.WARMEST
    # END SOLUTION
