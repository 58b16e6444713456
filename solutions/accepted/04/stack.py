from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._items = []

    def push(self, item: Any) -> None:
        self._items.append(item)

    def pop(self) -> Any:
        if len(self._items) == 0:
            raise IndexError("stack is empty")
        return self._items.pop()

    def peek(self) -> Any:
        if len(self._items) == 0:
            raise IndexError("stack is empty")
        return self._items[len(self._items) - 1]

    def is_empty(self) -> bool:
        return len(self._items) == 0

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        for item in reversed(self._items):
            yield item

    def get_at(self, position: int) -> Any:
        if position < 1 or position > len(self):
            raise IndexError("position out of range")
        return self._items[-position]

    def delete_at(self, position: int) -> Any:
        if position < 1 or position > len(self):
            raise IndexError("position out of range")
        item = self._items[-position]
        del self._items[-position]
        return item
