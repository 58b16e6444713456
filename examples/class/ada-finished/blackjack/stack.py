from collections.abc import Iterator
from typing import Any

class _Node:

    def __init__(self, item: Any, below: Any) -> None:
        self.item = item
        self.below = below

class Stack:

    def __init__(self) -> None:
        self._top: Any = None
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
        self._check_position(position)
        return self._node_at(position).item

    def delete_at(self, position: int) -> Any:
        self._check_position(position)
        if position == 1:
            return self.pop()
        above = self._node_at(position - 1)
        removed = above.below
        above.below = removed.below
        self._size -= 1
        return removed.item

    def _check_position(self, position: int) -> None:
        if not 1 <= position <= self._size:
            raise IndexError(f'no position {position} in a stack of {self._size}')

    def _node_at(self, position: int) -> Any:
        node = self._top
        for _ in range(position - 1):
            node = node.below
        return node
