from collections.abc import Iterator
from typing import Any

class _Node:

    def __init__(self, item: Any, below: '_Node | None') -> None:
        self.item = item
        self.below = below

class Stack:

    def __init__(self) -> None:
        self._top: _Node | None = None
        self._size = 0

    def push(self, item: Any) -> None:
        self._top = _Node(item, self._top)
        self._size += 1

    def pop(self) -> Any:
        if self._top is None:
            raise IndexError('the stack is empty')
        item = self._top.item
        self._top = self._top.below
        self._size -= 1
        return item

    def peek(self) -> Any:
        if self._top is None:
            raise IndexError('the stack is empty')
        return self._top.item

    def is_empty(self) -> bool:
        return self._top is None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        node = self._top
        while node is not None:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        return self._node_at(position).item

    def delete_at(self, position: int) -> Any:
        if position == 1:
            return self.pop()
        above = self._node_at(position - 1)
        removed = above.below
        if removed is None:
            raise IndexError('the stack has no such position')
        above.below = removed.below
        self._size -= 1
        return removed.item

    def _node_at(self, position: int) -> _Node:
        node = self._top
        for _ in range(position - 1):
            if node is None:
                break
            node = node.below
        if node is None or position < 1:
            raise IndexError('the stack has no such position')
        return node
