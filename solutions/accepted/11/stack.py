from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._head = None
        self._size = 0

    def push(self, item: Any) -> None:
        newNode = _Node(item, self._head)
        self._head = newNode
        self._size += 1

    def pop(self) -> Any:
        if self.is_empty():
            raise IndexError("Stack is empty")
        data = self._head.item
        self._head = self._head.below
        self._size -= 1
        return data

    def peek(self) -> Any:
        if self.is_empty():
            raise IndexError("Stack is empty")
        return self._head.item

    def is_empty(self) -> bool:
        return self._size == 0

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        current = self._head
        while current != None:
            yield current.item
            current = current.below

    def get_at(self, position: int) -> Any:
        if position < 1 or position > self._size:
            raise IndexError("Index out of bounds: " + str(position))
        current = self._head
        for i in range(1, position):
            current = current.below
        return current.item

    def delete_at(self, position: int) -> Any:
        if position < 1 or position > self._size:
            raise IndexError("Index out of bounds: " + str(position))
        previous = None
        current = self._head
        for i in range(1, position):
            previous = current
            current = current.below
        if previous == None:
            self._head = current.below
        else:
            previous.below = current.below
        self._size -= 1
        return current.item
