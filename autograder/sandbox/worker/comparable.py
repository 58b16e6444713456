"""A value as JSON data, so that the grader can compare it with the solution's.

Numbers, texts and None stand for themselves. Anything else is [kind, content].
"""

from collections.abc import Iterator, MappingView, Set
from enum import Enum
from itertools import islice
from typing import Any

from .loader import is_students

_MOST_ITEMS, _DEEPEST, _LONGEST = 10_000, 20, 100_000


def as_data(value: Any, depth: int = 0) -> Any:
    """A subclass counts as its base, whatever its own == says."""
    if value is None or type(value) is bool:
        return value
    if depth > _DEEPEST:
        return ["other", "..."]
    if isinstance(value, Enum):
        return ["other", f"{type(value).__name__}.{value._name_}"]
    if isinstance(value, int):
        number = int.__add__(value, 0)
        return number if number.bit_length() < 4000 else ["other", f"a huge number {hash(number)}"]
    if isinstance(value, float):
        return float.__add__(value, 0.0)
    if isinstance(value, str):
        return str.__getitem__(value, slice(_LONGEST))
    if isinstance(value, dict):
        pairs = islice(value.items(), _MOST_ITEMS)
        return ["dict", [[as_data(each, depth + 1) for each in pair] for pair in pairs]]
    for kind, classes in (
        ("list", list),
        ("tuple", tuple),
        ("set", Set),
        ("items", Iterator | range | MappingView),
    ):
        if isinstance(value, classes):
            items: Any = value
            return [kind, [as_data(each, depth + 1) for each in islice(items, _MOST_ITEMS)]]
    if callable(value) and not is_students(type(value)):
        return ["unknown", "the class itself" if isinstance(value, type) else "a method"]
    text = repr(value)[:_LONGEST]
    if " at 0x" in text:
        return ["unknown", f"an object of the class {type(value).__name__}"]
    return ["other", text]
