"""A frame's variables at one step of a trace, and what a line has changed in them."""

from types import FrameType
from typing import Any, NamedTuple

from .loader import is_students
from .values import MOST_ITEMS, Chain, as_text, display, is_a, items_of, pictures, short
from .watch import fields_of

_MOST_COMPARED, _MOST_CHANGES, _MOST_INSIDE = 2000, 4, 20
_PLAIN = (int, float, str, bool)
Item = tuple[Any, list[Any]]  # An item, and what it holds at this moment.


class State(NamedTuple):
    shown: dict[str, str | Chain]
    items: dict[str, list[Item]]  # Of each list or chain, since `shown` has only its start.


def state_of(frame: FrameType) -> State:
    variables = {n: v for n, v in frame.f_locals.items() if n[:2] != "__" and n[0] != "."}
    for name, value in list(variables.items()):
        if name == "self" or is_a(value, *display.opened):
            variables |= {f"{name}.{field}": v for field, v in fields_of(value).items()}
    containers = {n: v for n, v in variables.items() if is_a(v, *display.containers)}
    pointers = {n: v for n, v in variables.items() if not n.startswith("self.")}
    plain = {n: v for n, v in variables.items() if n != "self" and n not in containers}
    shown = {**{name: short(v) for name, v in plain.items()}, **pictures(pointers | containers)}
    sequences = {name: v[:_MOST_COMPARED] for name, v in plain.items() if type(v) is list}
    for name, container in containers.items():
        sequences |= {f"{name}.{f}": items_of(v) for f, v in fields_of(container).items()}
    items = {name: list(map(_item, values)) for name, values in sequences.items() if name in shown}
    return State(shown, items)


def _item(value: Any) -> Item:
    if type(value) is list:
        return value, value[:_MOST_INSIDE]
    is_an_object = (
        type(value) not in _PLAIN and type(value).__dictoffset__ and is_students(type(value))
    )
    return value, list(fields_of(value).values()) if is_an_object else []


def _is_same(one: Any, other: Any) -> bool:
    """Without calling any __eq__ of the student's."""
    return one is other or (type(one) is type(other) in _PLAIN and one == other)


def changes_between(before: State, after: State) -> tuple[dict[str, str], dict[str, str | Chain]]:
    """What has changed, as text; and all that is now to be shown."""
    shown = dict(after.shown)
    changed = [name for name, value in shown.items() if before.shown.get(name) != value]
    for name, items in after.items.items():
        places = _places_that_differ(before.items[name], items) if name in before.items else []
        if not places:
            continue
        is_a_chain = not isinstance(shown[name], str)
        in_sight = MOST_ITEMS if is_a_chain else _items_in_sight(shown[name], items)
        for at in (at for at in places if at >= in_sight):
            label = f"node {at + 1} of {name}" if is_a_chain else f"{name}[{at}]"
            shown[label] = short(items[at][0], 1)
            changed.append(label)
    return {name: as_text(shown[name]) for name in changed}, shown


def _places_that_differ(before: list[Item], after: list[Item]) -> list[int]:
    places = [
        at
        for at, ((old, held), (new, holds)) in enumerate(zip(before, after, strict=False))
        if not _is_same(old, new) or len(held) != len(holds) or not all(map(_is_same, held, holds))
    ]
    if len(before) == len(after):
        return places[:_MOST_CHANGES]
    # Every later item has moved along, which is no news.
    return [*places, *range(len(before), len(after))][:1]


def _items_in_sight(text: str | Chain, items: list[Item]) -> int:
    """How many of a list's first items its text has."""
    start = "["
    for count, (item, _) in enumerate(items):
        start += f"{', ' if count else ''}{short(item, 1)}"
        if not str(text).startswith(start):
            return count
    return len(items)
