"""Watches how code uses a container class. It follows calls and items, so aliases hide nothing."""

import sys
from collections.abc import Container
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any, TypedDict

from .chance import Generator
from .loader import is_student_code, place_of, student_frames

identity = object.__hash__  # Does the job of id(), without calling the audit hook every time.


Place = tuple[str, int]


class Report(TypedDict):
    private_names: list[str]
    touched: list[tuple[str, Place]]  # Private names that were used from outside.
    uses: list[tuple[str, bool, tuple[Place, ...]]]  # Operation, is on the followed, callers.
    fewest: int  # The fewest items that the followed one held.
    held_at: Place | None  # Where items were first kept outside any container.
    third_container_at: Place | None


def fields_of(instance: Any) -> dict[str, Any]:
    """An object's own data, whether it is in a __dict__ or in slots."""
    fields = dict(getattr(instance, "__dict__", {}))
    for cls in type(instance).__mro__:
        for name, member in vars(cls).items():
            if type(member).__name__ == "member_descriptor" and hasattr(instance, name):
                fields[name] = getattr(instance, name)
    return fields


class Watch:
    """Use it in a `with` block, and then return its `report()`.

    What happens inside one of the `operations`, given by class, is not the caller's doing.
    `sample` holds an item, and so has all its fields. The items of `followed` are looked at after
    each of the `moves`, and those of every container after each of the `transfers`.
    """

    def __init__(
        self,
        sample: Any,
        operations: dict[type, set[str]],
        followed: Any = None,
        moves: Container[str] = (),
        transfers: Container[str] = (),
    ) -> None:
        container_class: Any = type(sample)
        self._container_class, self._followed = container_class, followed
        self._moves, self._transfers = moves, transfers
        self._operations: dict[CodeType, str] = {}
        for cls, names in operations.items():
            self._operations |= _operations(cls, names)
        self._classes = [cls for cls in container_class.__mro__ if cls is not object]
        self._container_code = {code for cls in self._classes for code in _code_of(cls)}
        self._container_files = {code.co_filename for code in self._container_code}
        self._private, self._public_counters = self._private_names(sample)
        self._inside: FrameType | None = None
        self._operation = ""
        self._looking = False
        self._uses: dict[tuple[str, bool, tuple[Place, ...]], None] = {}
        self._touched: dict[tuple[str, Place], None] = {}
        self._containers = {} if followed is None else {identity(followed): followed}
        self._contents = {key: _contents(container) for key, container in self._containers.items()}
        self._size = self._fewest = sum(map(len, self._contents.values()))
        self._departures: dict[int, dict[int, Any]] = {}
        self._held_at: Place | None = None
        self._third_container_at: Place | None = None

    def __enter__(self) -> "Watch":
        cls = self._container_class
        self._saved = {name: vars(cls).get(name) for name in ("__getattribute__", "__setattr__")}
        get, store = cls.__getattribute__, cls.__setattr__

        def watched_get(container: Any, name: str) -> Any:
            if name in self._private and name not in self._public_counters:
                self._touch(name, sys._getframe(1))
            return get(container, name)

        def watched_store(container: Any, name: str, value: Any) -> None:
            if name in self._private:
                self._touch(name, sys._getframe(1))
            store(container, name, value)

        cls.__getattribute__, cls.__setattr__ = watched_get, watched_store
        sys.setprofile(self._event)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(None)
        for name, saved in self._saved.items():
            if saved is None:
                delattr(self._container_class, name)
            else:
                setattr(self._container_class, name, saved)

    def report(self) -> Report:
        return {
            "private_names": sorted(name for name in self._private if _is_private(name)),
            "touched": list(self._touched),
            "uses": list(self._uses),
            "fewest": self._fewest,
            "held_at": self._held_at,
            "third_container_at": self._third_container_at,
        }

    def departures(self) -> list[list[Any]]:
        """The order in which items left the followed one, or any that took them all over."""
        return [list(departed.values()) for departed in self._departures.values()]

    def _private_names(self, sample: Any) -> tuple[set[str], set[str]]:
        fields = fields_of(sample)
        members = {name for cls in self._classes for name in vars(cls)}
        helpers = {name for name in members if _is_private(name)}
        counters = {name for name in fields if name[0] != "_" and type(fields[name]) is int}
        return {*fields, *helpers, "__dict__"} - {"_abc_impl"}, counters

    def _touch(self, name: str, caller: FrameType) -> None:
        if self._inside or self._looking or not is_student_code(caller):
            return
        frames = student_frames(caller)
        container_files = self._container_files - {frames[0].f_code.co_filename}
        if caller.f_code.co_filename in container_files or caller.f_code.co_name == "__next__":
            return
        if not any(frame.f_code in self._container_code for frame in frames):
            self._touched[name, place_of(caller)] = None

    def _event(self, frame: FrameType, event: str, _: Any) -> None:
        if self._inside is not None:
            if frame is self._inside and event == "return":
                self._inside = None
                if self._followed is not None and self._operation in self._moves:
                    self._follow_items()
        elif event == "call" and (operation := self._operations.get(frame.f_code)):
            self._inside, self._operation, self._receiver = frame, operation, _receiver(frame)
            callers = tuple(map(place_of, student_frames(frame.f_back)[-5:]))
            self._caller = callers[-1] if callers else None
            if callers:
                self._uses[operation, self._receiver is self._followed, callers] = None

    def _follow_items(self) -> None:
        container = self._receiver
        if self._caller is None or not isinstance(container, self._container_class):
            return
        self._containers[identity(container)] = container
        self._looking = True
        for changed in (
            self._containers.values() if self._operation in self._transfers else [container]
        ):
            self._look_at(changed)
        self._looking = False
        # Two items may be in variables, or briefly in two places; more are being kept somewhere.
        if abs(self._size - sum(map(len, self._contents.values()))) > 2:
            self._held_at = self._held_at or self._caller
        if len(self._containers) > 3:
            self._third_container_at = self._third_container_at or self._caller

    def _look_at(self, container: Any) -> None:
        key = identity(container)
        before = self._contents.get(key, {})
        now = self._contents[key] = _contents(container)
        self._fewest = min(self._fewest, len(now)) if container is self._followed else self._fewest
        before_any_draw = Generator.run is None or not Generator.run.sizes
        if container is self._followed or (len(now) == self._size and before_any_draw):
            self._departures.setdefault(key, {})
        if (departed := self._departures.get(key)) is not None:
            for gone in before.keys() - now.keys():
                departed.pop(gone, None)  # Only the last time that it left counts.
                departed[gone] = before[gone]


def _contents(container: Any) -> dict[int, Any]:
    return {identity(item): item for item in islice(container, 100)}


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _operations(cls: type, names: set[str]) -> dict[CodeType, str]:
    """The code behind each of these names, however it was written or wrapped."""
    found: dict[CodeType, str] = {}
    for name in sorted(names, reverse=True):
        member = getattr(cls, name, None)
        member = member.fget if isinstance(member, property) else member
        while hasattr(member, "__wrapped__"):
            member = member.__wrapped__  # type: ignore[union-attr]
        if isinstance(member, FunctionType):
            found.setdefault(member.__code__, name)
    return found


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
