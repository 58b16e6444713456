"""Recognises an endless `while` loop, by a state that repeats or by a count of its rounds.

A repeated state is a proof. So the state must hold all that the loop can depend on, and a loop that
can reach anything else, such as a clock, a file or random numbers, is never judged by its state.
"""

import builtins
import sys
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum
from types import CodeType, FrameType, FunctionType, MemberDescriptorType, MethodType
from typing import Any

from .loader import is_students
from .watch import identity

_MOST_OBJECTS, _MOST_STATES = 1500, 128
_OUR_THREADS = 2  # Any other thread could change the state.
_PLAIN = (int, float, bool, str, bytes, range, type(None))
_TOTALS = (int, float, str, list)
_UNPREDICTABLE = {
    "__import__", "breakpoint", "eval", "exec", "globals", "hash", "id", "input", "locals", "open",
    "vars",
}  # fmt: skip
_UNUSED_MEMBERS = {"__dict__", "__weakref__", "__annotations__", "__doc__"}
Names = tuple[tuple[str, ...], tuple[str, ...]]  # Those that a loop reads, and only adds to.


class _Unknown(Exception):
    """The state is too large, or holds something that we cannot see into."""


class Loops:
    """Student code calls `look` now and then: see source/counted_loops.py."""

    def __init__(self) -> None:
        self.watch(None)

    def watch(self, stop: Callable[[FrameType], None] | None, most_rounds: int = 0) -> None:
        """With no `most_rounds`, a loop is stopped only on proof."""
        self._stop, self._most_rounds = stop, most_rounds
        # For each running loop: its last round, and its states, or None if they are of no use.
        self._seen: dict[tuple[int, int], tuple[int, set[Any] | None]] = {}

    def look(self, rounds: int, names: Names | None) -> bool:
        if self._stop is not None:
            frame = sys._getframe(1)
            if 0 < self._most_rounds < rounds or (names and self._repeats(frame, rounds, names)):
                self._stop(frame)
        return True

    def _repeats(self, frame: FrameType, rounds: int, names: Names) -> bool:
        key = identity(frame), frame.f_lineno
        last, states = self._seen.get(key, (rounds, None))
        if rounds <= last:  # The loop has started anew.
            states = set()
        if states is not None and len(sys._current_frames()) <= _OUR_THREADS:
            try:
                state = _state_of(frame, names)
            except _Unknown:
                state = None
            if state in states:
                return True
            states = None if state is None or len(states) == _MOST_STATES else states | {state}
        self._seen[key] = rounds, states
        return False


loops = Loops()
vars(builtins)["__look_at_loop__"] = loops.look


def _state_of(frame: FrameType, names: Names) -> tuple[Any, ...]:
    """Every object that the loop can reach, numbered in the order in which they are met."""
    read, added_to = names
    variables = {**frame.f_globals, **frame.f_locals}
    # A total that only grows cannot end the loop. Any other kind of object might.
    kept = [name for name in added_to if type(variables.get(name)) not in _TOTALS]
    if "super" in read:
        kept += frame.f_code.co_varnames[:1]
    waiting = deque(_values_of([*read, *kept], variables))
    state: list[Any] = []
    numbers: dict[int, int] = {}
    while waiting:
        value = waiting.popleft()
        if type(value) in _PLAIN:
            state.append((type(value), value))
        elif identity(value) in numbers:
            state.append(numbers[identity(value)])
        else:
            numbers[identity(value)] = len(numbers)
            label, inside = _inside(value)
            state.append((label, len(inside)))
            waiting += inside
        if len(state) + len(waiting) > _MOST_OBJECTS:
            raise _Unknown
    return tuple(state)


def _values_of(names: Iterable[str], variables: dict[str, Any]) -> list[Any]:
    values = []
    for name in names:
        if name in variables:
            values += [name, variables[name]]
        elif name in _UNPREDICTABLE or name in sys.modules:  # The second is an import.
            raise _Unknown
    return values


def _inside(value: Any) -> tuple[Any, list[Any]]:
    """What kind of thing it is, and the objects that it holds."""
    kind = type(value)
    if kind in (list, tuple, deque, set, frozenset, dict) and len(value) <= _MOST_OBJECTS:
        return kind, [*value, *value.values()] if kind is dict else list(value)
    if kind is FunctionType and is_students(value):
        held = [cell.cell_contents for cell in value.__closure__ or () if _is_filled(cell)]
        named = _values_of(_names_in(value.__code__), value.__globals__)
        return value.__code__, [
            *named,
            *held,
            value.__defaults__,
            value.__kwdefaults__,
            vars(value),
        ]
    if kind is MethodType:
        return kind, [value.__func__, value.__self__]
    if kind is property:
        return kind, [value.fget, value.fset, value.fdel]
    if kind in (staticmethod, classmethod):
        return kind, [value.__func__]
    is_built_in_class = kind is type and value.__module__ == "builtins"
    if is_built_in_class or kind is MemberDescriptorType or issubclass(kind, Enum):
        return identity(value), []
    if kind is type and is_students(value):
        members = [each for name, each in vars(value).items() if name not in _UNUSED_MEMBERS]
        return identity(value), [*value.__bases__, *members]
    if all(map(is_students, kind.__mro__[:-1])) and kind is not object:
        return "instance", [kind, *_fields(value)]
    raise _Unknown


def _fields(instance: Any) -> list[Any]:
    """Read without running any of the student's code."""
    fields = []
    for cls in type(instance).__mro__[:-1]:
        for name, member in vars(cls).items():
            if name == "__dict__" or type(member) is MemberDescriptorType:
                try:
                    fields += [name, member.__get__(instance)]
                except AttributeError:  # A slot that is not set.
                    continue
    return fields


def _is_filled(cell: Any) -> bool:
    try:
        return cell.cell_contents is cell.cell_contents
    except ValueError:
        return False


def _names_in(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names_in(each))]
