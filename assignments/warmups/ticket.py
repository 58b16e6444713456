"""A ticket order. Catch an error, and carry on.

These calls are checked:
    tickets_wanted("3")  ->  3
    tickets_wanted("three")  ->  1
    tickets_wanted(None)  raises  TypeError
"""


def tickets_wanted(text: str) -> int:
    """Return int(text). If that raises ValueError, return 1. Catch no other error."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
