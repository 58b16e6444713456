from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self.top = None
        self.count = 0

    def push(self, item: Any) -> None:
        new_node = _Node(item, self.top)
        self.top = new_node
        self.count += 1

    def pop(self) -> Any:
        if self.is_empty():
            raise IndexError("The stack is empty")
        old_top = self.top
        self.top = old_top.below
        self.count -= 1
        return old_top.item

    def peek(self) -> Any:
        if self.is_empty():
            raise IndexError("The stack is empty")
        return self.top.item

    def is_empty(self) -> bool:
        return self.top is None

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Any]:
        node = self.top
        while node:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        if position < 1 or position > len(self):
            raise IndexError("Position out of range")
        node = self.top
        index = 1
        while index < position:
            node = node.below
            index += 1
        return node.item

    def delete_at(self, position: int) -> Any:
        if position < 1 or position > len(self):
            raise IndexError("Position out of range")
        previous = None
        node = self.top
        index = 1
        while index < position:
            previous = node
            node = node.below
            index += 1
        if previous is None:
            self.top = node.below
        else:
            previous.below = node.below
        self.count -= 1
        return node.item
