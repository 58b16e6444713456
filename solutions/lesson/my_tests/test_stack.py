"""Your own tests for Stack. The lesson on testing says how to choose cases."""

import pytest

from blackjack.stack import Stack


def test_pop_gives_back_what_was_pushed():
    stack = Stack()
    stack.push("a")
    assert stack.pop() == "a"


# Add your tests here. Each is a function whose name starts with test_.
# To test for an error, put the call under: with pytest.raises(IndexError):
