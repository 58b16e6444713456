from collections.abc import Iterator
from typing import Any


class _Node:
    def __init__(self, item: Any, below: "_Node | None") -> None:
        self.item = item
        self.below = below


class Stack:
    def __init__(self) -> None:
        self._top_node: _Node | None = None
        self._count: int = 0

    def push(self, item: Any) -> None:
        self._count += 1
        self._top_node = _Node(item, self._top_node)

    def pop(self) -> Any:
        if self._top_node is None:
            raise IndexError("pop() called on empty stack")
        removed: _Node = self._top_node
        self._top_node = removed.below
        self._count -= 1
        return removed.item

    def peek(self) -> Any:
        if self._top_node is None:
            raise IndexError("peek() called on empty stack")
        return self._top_node.item

    def is_empty(self) -> bool:
        return self._top_node is None

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        for node in self._nodes():
            yield node.item

    def get_at(self, position: int) -> Any:
        self._validate(position)
        return self._nodes()[position - 1].item

    def delete_at(self, position: int) -> Any:
        self._validate(position)
        nodes: list[_Node] = self._nodes()
        removed: _Node = nodes[position - 1]
        if removed is self._top_node:
            self._top_node = removed.below
        else:
            nodes[position - 2].below = removed.below
        self._count -= 1
        return removed.item

    def _validate(self, position: int) -> None:
        if position < 1:
            raise IndexError(f"position {position} is too low")
        if position > self._count:
            raise IndexError(f"position {position} is too high")

    def _nodes(self) -> list[_Node]:
        nodes: list[_Node] = []
        node = self._top_node
        while node is not None:
            nodes.append(node)
            node = node.below
        return nodes
