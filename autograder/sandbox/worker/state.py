"""A frame's variables at one step of a trace, and what a line has changed in them."""

from types import FrameType
from typing import Any, NamedTuple

from .values import Chain, as_text, display, is_a, items_of, pictures, short
from .watch import fields_of

_ITEMS_DESCRIBED, _MOST_CHANGES = 110, 4


class State(NamedTuple):
    shown: dict[str, str | Chain]
    # All that each list or chain holds, since `shown` has only its start. Each item comes with its
    # text, or far into a long list with none: there only another object is noticed.
    items: dict[str, list[tuple[Any, str]]]


def state_of(frame: FrameType) -> State:
    variables = {n: v for n, v in frame.f_locals.items() if n[:2] != "__" and n[0] != "."}
    for name, value in list(variables.items()):
        if name == "self" or is_a(value, *display.opened):
            variables |= {f"{name}.{field}": v for field, v in fields_of(value).items()}
    containers = {n: v for n, v in variables.items() if is_a(v, *display.containers)}
    pointers = {n: v for n, v in variables.items() if not n.startswith("self.")}
    plain = {n: v for n, v in variables.items() if n != "self" and n not in containers}
    shown = {**{name: short(v) for name, v in plain.items()}, **pictures(pointers | containers)}
    sequences = {name: value for name, value in plain.items() if type(value) is list}
    for name, container in containers.items():
        sequences |= {f"{name}.{f}": items_of(v) for f, v in fields_of(container).items()}
    items = {
        name: [(item, short(item, 1) if at < _ITEMS_DESCRIBED else "") for at, item in enumerate(v)]
        for name, v in sequences.items()
        if name in shown
    }
    return State(shown, items)


def changes_between(before: State, after: State) -> tuple[dict[str, str], dict[str, str | Chain]]:
    """What has changed, as text; and all that is now to be shown."""
    shown = dict(after.shown)
    changed = [name for name, value in shown.items() if before.shown.get(name) != value]
    for name, items in after.items.items():
        if name not in before.items:
            continue
        places = _places_that_differ(before.items[name], items)
        is_a_chain = not isinstance(shown[name], str)
        in_sight = len(shown[name]) - 2 if is_a_chain else _items_in_sight(shown[name], items)
        is_cut_short = " more" in as_text(shown[name]) if is_a_chain else in_sight < len(items)
        for at in (at for at in places if is_cut_short and at >= in_sight):
            label = f"node {at + 1} of {name}" if is_a_chain else f"{name}[{at}]"
            shown[label] = short(items[at][0], 1)
            changed.append(label)
    return {name: as_text(shown[name]) for name in changed}, shown


def _places_that_differ(before: list[tuple[Any, str]], after: list[tuple[Any, str]]) -> list[int]:
    places = [
        at
        for at, ((old, old_text), (new, new_text)) in enumerate(zip(before, after, strict=False))
        if old_text != new_text or (not new_text and old is not new)
    ]
    if len(before) == len(after):
        return places[:_MOST_CHANGES]
    # Every later item has moved along, which is no news.
    return [*places, *range(len(before), len(after))][:1]


def _items_in_sight(text: str | Chain, items: list[tuple[Any, str]]) -> int:
    """How many of a list's first items its text has."""
    start = "["
    for count, (_, item) in enumerate(items):
        start += f", {item}" if count else item
        if not item or not str(text).startswith(start):
            return count
    return len(items)
