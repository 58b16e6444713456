from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._l = []

    def push(self, item: Any) -> None:
        self._l.append(item)

    def pop(self) -> Any:
        return self._l.pop()

    def peek(self) -> Any:
        return self._l[-1]

    def is_empty(self) -> bool:
        return not self._l

    def __len__(self) -> int:
        return len(self._l)

    def __iter__(self) -> Iterator[Any]:
        return reversed(self._l)

    def get_at(self, position: int) -> Any:
        if position < 1:
            raise IndexError
        return self._l[-position]

    def delete_at(self, position: int) -> Any:
        if position < 1:
            raise IndexError
        return self._l.pop(-position)
