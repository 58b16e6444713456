"""A stack: the last item put on is the first to come off."""

from collections.abc import Iterator
from typing import Any


class _Node:
    """One link of a chain: an item, and the node below it (None at the bottom)."""

    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    """A pile of items. We suggest a chain of nodes, but only the behaviour is checked.

    After push("a"), push("b"), push("c") the chain is:

        top -> "c" -> "b" -> "a" -> None
        position 1     2      3

    Rules:
    - Any item may be pushed, even None or one that is already there.
    - A call that raises IndexError leaves the stack as it was.
    - 5,000 items must work, so use loops: a function cannot call itself that deep.
    """

    def __init__(self) -> None:
        """Start empty. Two stacks share nothing: pushing on one never changes another.

        Example: len(Stack()) is 0.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def push(self, item: Any) -> None:
        """Put the item on top.

        Example: after push("a") and push("b"), "b" is on top.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def pop(self) -> Any:
        """Remove the top item and return it. Raise IndexError if the stack is empty.

        Example: after push("a") and push("b"), pop() returns "b" and leaves "a".
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def peek(self) -> Any:
        """Return the top item without removing it. Raise IndexError if the stack is empty.

        Example: after push("a") and push("b"), peek() returns "b" and leaves both.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def is_empty(self) -> bool:
        """Return True if the stack holds nothing, otherwise False.

        Example: Stack().is_empty() is True.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def __len__(self) -> int:
        """Return how many items there are. Python calls this for len(stack).

        Example: after two pushes and one pop, len(stack) is 1.
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        """Give the items from top to bottom, changing nothing.

        Python calls this for `for item in stack` and for list(stack). The easy way is to
        `yield` each item in turn; returning any other iterator is fine too.

        Example: after push("a") and push("b"), list(stack) is ["b", "a"].
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def get_at(self, position: int) -> Any:
        """Return the item at a position, changing nothing.

        Positions run from 1 (the top) to len(stack) (the bottom). Any other whole number,
        0 and negative ones included, raises IndexError.

        Example: if list(stack) is ["c", "b", "a"], get_at(3) returns "a".
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError

    def delete_at(self, position: int) -> Any:
        """Remove the item at a position and return it. Positions are as for get_at.

        Example: if list(stack) is ["c", "b", "a"], delete_at(2) returns "b"
        and leaves ["c", "a"].
        """
        # TODO: replace the next line with your code.
        raise NotImplementedError
