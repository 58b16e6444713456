"""Short texts and pictures of a student's values. Their fields are read, not their methods."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from .loader import is_students
from .watch import fields_of, identity

MOST_ITEMS, _LONGEST, _LONGEST_CHAIN = 6, 70, 120
_LINKS = ("below", "next", "link", "under", "nxt", "rest", "prev")
_MISSING = object()
# Each node's item, with the variables that point to it. None marks words that are no node.
Chain = list[tuple[str, str | None]]


@dataclass
class Display:
    """What an assignment's lab.py says about showing its objects."""

    containers: Sequence[str] = ()  # Classes that are drawn as their chains of nodes.
    opened: Sequence[str] = ()  # Classes whose fields are shown as variables.
    describe: Callable[[Any], str | None] = lambda _: None


display = Display()


def short(value: Any, depth: int = 0) -> str:
    text = _text(value, depth)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."


def _text(value: Any, depth: int) -> str:
    kind = type(value)
    if value is None or kind in (bool, float, str, range, bytes):
        return repr(value[:_LONGEST] if kind in (str, bytes) else value)
    if kind is int:
        return str(value) if value.bit_length() < 200 else "a huge number"
    if kind in (list, tuple, set, deque, dict):
        return _container(value, depth)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value._name_}"
    if isinstance(value, type):
        return f"the class {value.__name__}"
    if kind in (MethodType, FunctionType, BuiltinFunctionType):
        return f"the {'function' if kind is FunctionType else 'method'} {value.__name__}"
    if is_a(value, *display.containers):
        count = _size(value)
        more = " or more" if count == _LONGEST_CHAIN else ""
        return f"a {kind.__name__}" + ("" if count is None else f" of {count}{more}")
    if is_students(kind) and (described := display.describe(value)):
        return described
    if is_students(type(value)) and not is_a(value, *display.opened) and depth < 2:
        inside = (f"{name}={_leaf(item, depth)}" for name, item in fields_of(value).items())
        return f"{kind.__name__}({', '.join(inside)})"
    if isinstance(value, BaseException):
        return f"{kind.__name__}(...)"
    return "a random generator" if is_a(value, "Random") else f"a {kind.__name__}"


def _container(value: Any, depth: int) -> str:
    ends = {"list": "[]", "tuple": "()", "deque": "[]"}.get(type(value).__name__, "{}")
    if depth > 2:
        return f"{ends[0]}...{ends[1]}"
    items = [item for item, _ in zip(value, range(MOST_ITEMS), strict=False)]
    texts = [short(item, depth + 1) for item in items]
    if type(value) is dict:
        texts = [f"{key}: {short(value[item], 2)}" for key, item in zip(texts, items, strict=True)]
    while len(", ".join(texts)) > _LONGEST - 22 and len(texts) > 1:
        texts.pop()
    more = f", ... {len(value)} in all" if len(value) > len(texts) else ""
    return f"{ends[0]}{', '.join(texts)}{more}{ends[1]}"


def _leaf(value: Any, depth: int) -> str:
    return "another node" if _link_of(value) else short(value, depth + 1)


def is_a(value: Any, *class_names: str) -> bool:
    return any(cls.__name__ in class_names for cls in type(value).__mro__)


def _link_of(value: Any) -> str | None:
    """The field that leads to the next node, if this is a node."""
    if not is_students(type(value)) or is_a(value, "Enum", *display.containers, *display.opened):
        return None
    fields = fields_of(value)
    named = (name for word in _LINKS for name in fields if word in name.lower())
    return next(named, None) or next((n for n in fields if type(fields[n]) is type(value)), None)


def _chain(node: Any) -> tuple[list[Any], Any]:
    """The nodes from this one on, and what the last of them points to."""
    nodes: dict[int, Any] = {}
    kind, link = type(node), _link_of(node)
    while link and identity(node) not in nodes and len(nodes) < _LONGEST_CHAIN:
        nodes[identity(node)] = node
        fields = getattr(node, "__dict__", {})
        node = fields[link] if link in fields else fields_of(node).get(link)
        if type(node) is not kind:  # To work this out for each node would be slow.
            kind, link = type(node), _link_of(node)
    return list(nodes.values()), node


def items_of(field: Any) -> list[Any]:
    """What one of a container's fields holds, whether that is a list or the first of some nodes."""
    if type(field) in (list, deque):
        return list(field)
    items = []
    for node in _chain(field)[0]:
        link = _link_of(node)
        items.append(next((v for name, v in fields_of(node).items() if name != link), None))
    return items


def _size(container: Any) -> int | None:
    fields = fields_of(container).values()
    sizes = [len(v) if type(v) in (list, deque) else len(_chain(v)[0]) for v in fields]
    return max(sizes, default=None)


def pictures(variables: dict[str, Any]) -> dict[str, str | Chain]:
    """For each container among these, its nodes and arrows, and which variables point into it."""
    drawn: dict[str, str | Chain] = {}
    pointers = {name: value for name, value in variables.items() if _link_of(value)}
    for name, container in variables.items():
        for field, value in (
            fields_of(container).items() if is_a(container, *display.containers) else ()
        ):
            if type(value) in (list, deque):
                drawn[f"{name}.{field}"] = short(value)
            elif value is None or _link_of(value):
                drawn[f"{name}.{field}"] = _boxes(value, pointers)
    return drawn


def _boxes(first: Any, pointers: dict[str, Any]) -> Chain:
    nodes, end = _chain(first)
    boxes: Chain = []
    for node in nodes[:MOST_ITEMS]:
        inside = [short(v, 1) for name, v in fields_of(node).items() if name != _link_of(node)]
        names = (name for name, each in pointers.items() if each is node)
        boxes.append((", ".join(inside), ", ".join(names)))
    if len(nodes) == _LONGEST_CHAIN:
        return [*boxes, ("many more", None)]
    if len(nodes) > MOST_ITEMS:
        boxes.append((f"{len(nodes) - MOST_ITEMS} more", None))
    again = [number for number, node in enumerate(nodes, 1) if node is end]
    return [*boxes, (f"back to node {again[0]}" if again else short(end, 2), None)]


def as_text(value: str | Chain) -> str:
    if isinstance(value, str):
        return value
    boxes = []
    for text, pointers in value:
        if pointers is None:
            boxes.append(text)
        else:
            boxes.append(f"[{text}]({pointers})" if pointers else f"[{text}]")
    return " -> ".join(["", *boxes]).strip()


def look_up(dotted: str, *scopes: dict[str, Any]) -> dict[str, Any]:
    """The value of a name such as node.below, as far as it can be followed through fields."""
    name, *fields = dotted.split(".")
    value = next((scope[name] for scope in scopes if name in scope), _MISSING)
    for field in fields:
        inner = getattr(value, "__dict__", {}).get(field, _MISSING)
        if inner is _MISSING or callable(inner):
            break
        name, value = f"{name}.{field}", inner
    is_dull = isinstance(value, ModuleType | FunctionType) or (
        isinstance(value, type) and name not in scopes[0]
    )
    return {} if value is _MISSING or is_dull else {name: value}
