from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self.top = None

    def push(self, item: Any) -> None:
        self.top = _Node(item, self.top)

    def pop(self) -> Any:
        if self.top == None:
            raise IndexError("nothing to pop")
        value = self.top.item
        self.top = self.top.below
        return value

    def peek(self) -> Any:
        if self.top == None:
            raise IndexError("nothing to peek")
        else:
            return self.top.item

    def is_empty(self) -> bool:
        return self.top == None

    def __len__(self) -> int:
        count = 0
        cur = self.top
        while cur != None:
            count += 1
            cur = cur.below
        return count

    def __iter__(self) -> Iterator[Any]:
        cur = self.top
        while cur != None:
            yield cur.item
            cur = cur.below

    def get_at(self, position: int) -> Any:
        count = 1
        for item in self:
            if count == position:
                return item
            count += 1
        raise IndexError("bad position")

    def delete_at(self, position: int) -> Any:
        if position == 1:
            return self.pop()
        count = 1
        cur = self.top
        while cur != None and cur.below != None:
            if count + 1 == position:
                value = cur.below.item
                cur.below = cur.below.below
                return value
            cur = cur.below
            count += 1
        raise IndexError("bad position")
