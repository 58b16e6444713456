"""Counting the words of a text."""


def count_words(text: str) -> int:
    """Return how many words the text has. Words are separated by one or more spaces.

    Example: count_words("to be or not") is 4.
    """
    # BEGIN SOLUTION
    return len(text.split())
    # END SOLUTION


def longest_word(text: str) -> str:
    """Return the longest word. If several are equally long, return the first of them.

    Raise ValueError if the text has no words.

    Example: longest_word("to be or not") is "not".
    """
    # BEGIN SOLUTION
    if count_words(text) == 0:
        raise ValueError("the text has no words")
    longest = ""
    for word in text.split():
        if len(word) > len(longest):
            longest = word
    return longest
    # END SOLUTION
