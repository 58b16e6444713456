from collections.abc import Iterator
from typing import Any

class _Node:

    def __init__(self, item: Any, below: '_Node | None') -> None:
        self.item = item
        self.below = below

class Stack:

    def __init__(self) -> None:
        self._data = []

    def push(self, item: Any) -> None:
        self._data.insert(0, item)

    def pop(self) -> Any:
        return self.delete_at(1)

    def peek(self) -> Any:
        return self.get_at(1)

    def is_empty(self) -> bool:
        return len(self._data) == 0

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._data)

    def get_at(self, position: int) -> Any:
        if position not in range(1, len(self._data) + 1):
            raise IndexError('subscript out of bounds')
        return self._data[position - 1]

    def delete_at(self, position: int) -> Any:
        out = self.get_at(position)
        del self._data[position - 1]
        return out
