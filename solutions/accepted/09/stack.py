from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._top = None
        self._howmany = 0

    def push(self, item: Any) -> None:
        oldtop = self._top
        self._top = _Node(item, oldtop)
        self._howmany += 1

    def pop(self) -> Any:
        if self._howmany == 0:
            raise IndexError("nothing left!")
        oldtop = self._top
        self._top = oldtop.below
        self._howmany -= 1
        return oldtop.item

    def peek(self) -> Any:
        if self._howmany == 0:
            raise IndexError("nothing left!")
        return self._top.item

    def is_empty(self) -> bool:
        if self._howmany > 0:
            return False
        return True

    def __len__(self) -> int:
        return self._howmany

    def __iter__(self) -> Iterator[Any]:
        everything = []
        here = self._top
        for x in range(self._howmany):
            everything.append(here.item)
            here = here.below
        return iter(everything)

    def get_at(self, position: int) -> Any:
        if position <= 0 or position > self._howmany:
            raise IndexError("there isn't one there")
        everything = list(self)
        return everything[position - 1]

    def delete_at(self, position: int) -> Any:
        if position <= 0 or position > self._howmany:
            raise IndexError("there isn't one there")
        lifted = []
        for x in range(position - 1):
            lifted.append(self.pop())
        wanted = self.pop()
        lifted.reverse()
        for thing in lifted:
            self.push(thing)
        return wanted
