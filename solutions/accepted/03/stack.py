from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._top = None
        self._size = 0

    def push(self, item: Any) -> None:
        self._top = _Node(item, self._top)
        self._size += 1

    def pop(self) -> Any:
        item = self.peek()
        self._top = self._top.below
        self._size -= 1
        return item

    def peek(self) -> Any:
        if self.is_empty():
            raise IndexError("the stack is empty")
        return self._top.item

    def is_empty(self) -> bool:
        return self._top is None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        node = self._top
        while node:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        for i, item in enumerate(self, start=1):
            if i == position:
                return item
        raise IndexError(f"no item at position {position}")

    def delete_at(self, position: int) -> Any:
        item = self.get_at(position)
        if position == 1:
            return self.pop()
        above = self._top
        for _ in range(position - 2):
            above = above.below
        above.below = above.below.below
        self._size -= 1
        return item
