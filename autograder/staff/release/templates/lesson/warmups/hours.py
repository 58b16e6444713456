"""Whole hours. This function has a mistake: check it, read the failure, and fix it.

These calls are checked:
    whole_hours(150)  ->  2
    whole_hours(59)  ->  0
"""


def whole_hours(minutes: int) -> float:
    """Return how many whole hours there are in these minutes. 7 // 2 is 3, and 7 / 2 is 3.5."""
    # BEGIN SOLUTION
    return minutes // 60
    # END SOLUTION
    # STARTS AS: return minutes / 60
