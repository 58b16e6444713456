from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._top = None
        self._number_of_items = 0

    def push(self, item: Any) -> None:
        new_node = _Node(item, self._top)
        self._top = new_node
        self._number_of_items = self._number_of_items + 1

    def pop(self) -> Any:
        if self.is_empty() == True:
            raise IndexError("The stack is empty")
        else:
            removed_item = self._top.item
            self._top = self._top.below
            self._number_of_items = self._number_of_items - 1
            return removed_item

    def peek(self) -> Any:
        if self.is_empty() == True:
            raise IndexError("The stack is empty")
        else:
            return self._top.item

    def is_empty(self) -> bool:
        if self._number_of_items == 0:
            return True
        else:
            return False

    def __len__(self) -> int:
        return self._number_of_items

    def __iter__(self) -> Iterator[Any]:
        current_node = self._top
        while current_node != None:
            yield current_node.item
            current_node = current_node.below

    def get_at(self, position: int) -> Any:
        if position < 1 or position > self._number_of_items:
            raise IndexError("That position does not exist")
        current_node = self._top
        current_position = 1
        while current_position < position:
            current_node = current_node.below
            current_position = current_position + 1
        return current_node.item

    def delete_at(self, position: int) -> Any:
        if position < 1 or position > self._number_of_items:
            raise IndexError("That position does not exist")
        elif position == 1:
            return self.pop()
        else:
            current_node = self._top
            current_position = 1
            while current_position < position - 1:
                current_node = current_node.below
                current_position = current_position + 1
            node_to_delete = current_node.below
            current_node.below = node_to_delete.below
            self._number_of_items = self._number_of_items - 1
            return node_to_delete.item
