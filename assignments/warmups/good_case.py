"""A good case. Find an input that tells a right function from a wrong one.

These calls are checked:
    right_length(telling_word()) == wrong_length(telling_word())  ->  False
"""


def right_length(word: str) -> bool:
    """A password needs at least 8 letters."""
    return len(word) >= 8


def wrong_length(word: str) -> bool:
    return len(word) > 8


def telling_word() -> str:
    """Return a word for which the two functions above give different answers."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
