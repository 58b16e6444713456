"""Watches how code uses stacks. It follows calls and cards, not names, so aliases hide nothing."""

import sys
from types import CodeType, FrameType, FunctionType
from typing import Any

from .chance import Generator
from .loader import is_student_code, place_of, student_frames

_STACK_OPERATIONS = {
    "__init__", "push", "pop", "peek", "is_empty", "__len__", "__bool__", "__str__", "__repr__",
    "__iter__", "__reversed__", "__contains__", "get_at", "delete_at", "__getitem__",
    "__delitem__",
}  # fmt: skip
_DECK_OPERATIONS = {"num_of_cards", "print_deck", "total", "combine"}


def fields_of(instance: Any) -> dict[str, Any]:
    """An object's own data, whether it is in a __dict__ or in slots."""
    fields = dict(getattr(instance, "__dict__", {}))
    for cls in type(instance).__mro__:
        for name, member in vars(cls).items():
            if type(member).__name__ == "member_descriptor" and hasattr(instance, name):
                fields[name] = getattr(instance, name)
    return fields


class Watch:
    """Use as `with lab.watch(deck) as watch`, then return `watch.report()`.

    Only the watched part answers for itself: what happens inside an operation of a lower
    part is that part's business. `deck`, if given, is the one whose cards are followed.
    """

    def __init__(self, stack_class: Any, part: str, deck: Any = None) -> None:
        self._stack_class, self._part, self._deck = stack_class, part, deck
        self._classes = [cls for cls in stack_class.__mro__ if cls is not object]
        self._stack_code = {code for cls in self._classes for code in _code_of(cls)}
        self._stack_files = {code.co_filename for code in self._stack_code}
        self._private, self._public_counters = self._private_names()
        self._inside: FrameType | None = None
        self._looking = False
        self._uses: dict[tuple[str, bool, tuple[str, int]], None] = {}
        self._touched: dict[tuple[str, tuple[str, int]], None] = {}
        self._stacks = [] if deck is None else [deck]
        self._size = 0 if deck is None else len(deck)
        self._contents: dict[int, list[Any]] = {id(deck): list(deck)} if self._stacks else {}
        self._departures: dict[int, list[Any]] = {}
        self._held_at: tuple[str, int] | None = None
        self._third_stack_at: tuple[str, int] | None = None

    def __enter__(self) -> "Watch":
        cls = self._stack_class
        self._saved = {name: vars(cls).get(name) for name in ("__getattribute__", "__setattr__")}
        get, store = cls.__getattribute__, cls.__setattr__

        def watched_get(stack: Any, name: str) -> Any:
            if name in self._private and name not in self._public_counters:
                self._touch(name, sys._getframe(1))
            return get(stack, name)

        def watched_store(stack: Any, name: str, value: Any) -> None:
            if name in self._private:
                self._touch(name, sys._getframe(1))
            store(stack, name, value)

        cls.__getattribute__, cls.__setattr__ = watched_get, watched_store
        sys.setprofile(self._event)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(None)
        for name, saved in self._saved.items():
            if saved is None:
                delattr(self._stack_class, name)
            else:
                setattr(self._stack_class, name, saved)

    def report(self) -> dict[str, Any]:
        return {
            "private_names": sorted(name for name in self._private if name.startswith("_")),
            "touched": list(self._touched),
            "uses": list(self._uses),
            "held_at": self._held_at,
            "third_stack_at": self._third_stack_at,
        }

    def departures(self) -> list[list[Any]]:
        """For the deck, and any stack that took it over before a draw: the order cards left in."""
        return list(self._departures.values())

    def _private_names(self) -> tuple[set[str], set[str]]:
        sample = self._stack_class()
        sample.push(None)
        fields = fields_of(sample)
        members = {name for cls in self._classes for name in vars(cls)}
        helpers = {name for name in members if name.startswith("_") and not name.endswith("__")}
        counters = {name for name in fields if name[0] != "_" and type(fields[name]) is int}
        return {*fields, *helpers, "__dict__"} - {"_abc_impl"}, counters

    def _touch(self, name: str, caller: FrameType) -> None:
        if self._inside or self._looking or not is_student_code(caller):
            return
        frames = student_frames(caller)
        in_own_file = caller.f_code.co_filename in self._stack_files - {
            frames[0].f_code.co_filename
        }
        if in_own_file or caller.f_code.co_name == "__next__":
            return
        if not any(frame.f_code in self._stack_code for frame in frames):
            self._touched[name, place_of(caller)] = None

    def _event(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame is self._inside:
            self._inside = None
            self._follow_cards(frame)
        elif event == "call" and self._inside is None and self._is_operation(frame):
            self._inside = frame
            stack, callers = _receiver(frame), student_frames(frame.f_back)
            if callers:
                use = frame.f_code.co_name, stack is self._deck, place_of(callers[-1])
                self._uses[use] = None

    def _is_operation(self, frame: FrameType) -> bool:
        name = frame.f_code.co_name
        if self._part == "deck":
            return frame.f_code in self._stack_code and name in _STACK_OPERATIONS
        is_named_so = name in _STACK_OPERATIONS or name in _DECK_OPERATIONS
        return is_named_so and isinstance(_receiver(frame), self._stack_class)

    def _follow_cards(self, frame: FrameType) -> None:
        callers = student_frames(frame.f_back)
        moves_cards = frame.f_code.co_name in ("push", "pop", "delete_at", "combine")
        if self._deck is None or not callers or not moves_cards:
            return
        self._looking = True
        stack = _receiver(frame)
        if not any(stack is known for known in self._stacks):
            self._stacks.append(stack)
        before_any_draw = Generator.run is None or not Generator.run.sizes
        for known in self._stacks:
            before, now = self._contents.get(id(known), []), list(known)
            self._contents[id(known)] = now
            if known is self._deck or (len(now) == self._size and before_any_draw):
                self._departures.setdefault(id(known), [])
            if (order := self._departures.get(id(known))) is not None:
                gone = {id(card) for card in before} - {id(card) for card in now}
                order[:] = [card for card in order if id(card) not in gone]
                order += [card for card in before if id(card) in gone]
        self._looking = False

        # Two cards may be in the hand, or briefly in two places; more are being kept somewhere.
        in_stacks = sum(len(cards) for cards in self._contents.values())
        if abs(self._size - in_stacks) > 2:
            self._held_at = self._held_at or place_of(callers[-1])
        if len(self._stacks) > 3:
            self._third_stack_at = self._third_stack_at or place_of(callers[-1])


def _receiver(frame: FrameType) -> Any:
    code = frame.f_code
    return frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None


def _code_of(cls: type) -> list[CodeType]:
    """The code of a class's methods, with the generators and lambdas inside them."""
    members = [m.fget if isinstance(m, property) else m for m in vars(cls).values()]
    found = [member.__code__ for member in members if isinstance(member, FunctionType)]
    for code in found:
        found += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return found
