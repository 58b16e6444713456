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
        if self.is_empty():
            raise IndexError("stack is empty")
        item = self._top.item
        self._top = self._top.below
        self._size -= 1
        return item

    def peek(self) -> Any:
        if self.is_empty():
            raise IndexError("stack is empty")
        return self._top.item

    def is_empty(self) -> bool:
        return self._size == 0

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        node = self._top
        while node is not None:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        if position < 1 or position > self._size:
            raise IndexError("bad position")
        node = self._top
        for i in range(position - 1):
            node = node.below
        return node.item

    def delete_at(self, position: int) -> Any:
        if position < 1 or position > self._size:
            raise IndexError("bad position")
        if position == 1:
            return self.pop()
        node = self._top
        for i in range(position - 2):
            node = node.below
        item = node.below.item
        node.below = node.below.below
        self._size -= 1
        return item
