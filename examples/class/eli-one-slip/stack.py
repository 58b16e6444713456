from collections.abc import Iterator
from typing import Any

class Box:

    def __init__(self, item, below=None):
        self.item, self.below = (item, below)

class Stack:

    def __init__(self) -> None:
        self._top, self._n = (None, 0)

    def push(self, item: Any) -> None:
        self._n += 1
        self._top = Box(item, below=self._top)

    def pop(self) -> Any:
        return self.delete_at(1)

    def peek(self) -> Any:
        return self.get_at(1)

    def is_empty(self) -> bool:
        return self._n == 0

    def __len__(self) -> int:
        return self._n

    def __iter__(self) -> Iterator[Any]:
        node = self._top
        while node is not None:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        return self._box_at(position).item

    def delete_at(self, position: int) -> Any:
        box = self._box_at(position)
        if box is self._top:
            self._top = box.below
        else:
            self._box_at(position - 1).below = box.below
        self._n -= 1
        return box.item

    def _box_at(self, position):
        node = self._top
        for _ in range(position - 1):
            if node is None:
                break
            node = node.below
        if node is None or position < 1:
            raise IndexError(f'there is no item {position}')
        return node
