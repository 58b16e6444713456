from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._top_node = None
        self._length = 0

    def push(self, item: Any) -> None:
        node = _Node(item=item, below=self._top_node)
        self._top_node = node
        self._length += 1

    def pop(self) -> Any:
        self._check_position(1)
        removed = self._top_node
        self._top_node = removed.below
        self._length -= 1
        return removed.item

    def peek(self) -> Any:
        self._check_position(1)
        return self._top_node.item

    def is_empty(self) -> bool:
        return len(self) == 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        cursor = self._top_node
        while cursor:
            yield cursor.item
            cursor = cursor.below

    def get_at(self, position: int) -> Any:
        self._check_position(position)
        return self._walk(position - 1).item

    def delete_at(self, position: int) -> Any:
        self._check_position(position)
        if position > 1:
            above = self._walk(position - 2)
            removed = above.below
            above.below = removed.below
            self._length -= 1
            return removed.item
        return self.pop()

    def _check_position(self, position):
        if position < 1 or self._length < position:
            raise IndexError(f"Nothing at position {position}.")

    def _walk(self, steps):
        cursor = self._top_node
        for _ in range(steps):
            cursor = cursor.below
        return cursor
