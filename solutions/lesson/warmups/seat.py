"""A seat. Refuse what is impossible.

These calls are checked:
    seat_label(4)  ->  'Row 4'
    seat_label(30)  ->  'Row 30'
    seat_label(31)  raises  IndexError
    seat_label(0)  raises  IndexError
"""


def seat_label(row: int) -> str:
    """Return text such as "Row 4". The rows go from 1 to 30. For any other, raise IndexError."""
    # BEGIN SOLUTION
    if row < 1 or row > 30:
        raise IndexError("there is no such row")
    return f"Row {row}"
    # END SOLUTION
