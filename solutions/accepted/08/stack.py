from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._root = _Node(None, None)
        self._n = 0

    def push(self, item: Any) -> None:
        self._root.below = _Node(item, self._root.below)
        self._n += 1

    def pop(self) -> Any:
        return self.delete_at(1)

    def peek(self) -> Any:
        return self.get_at(1)

    def is_empty(self) -> bool:
        return not self._n

    def __len__(self) -> int:
        return self._n

    def __iter__(self) -> Iterator[Any]:
        p = self._root
        while p.below:
            p = p.below
            yield p.item

    def get_at(self, position: int) -> Any:
        return self._before(position).below.item

    def delete_at(self, position: int) -> Any:
        p = self._before(position)
        q = p.below
        p.below = q.below
        self._n -= 1
        return q.item

    def _before(self, k):
        if k < 1 or k > self._n:
            raise IndexError(k)
        p = self._root
        while k > 1:
            p = p.below
            k -= 1
        return p
