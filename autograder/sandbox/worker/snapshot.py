"""Puts the globals and class fields of student modules back as they were after import.

State that leaks from one case to the next would otherwise fail every later check, and make
marks depend on which checks ran.
"""

from collections import deque
from types import FunctionType, ModuleType
from typing import Any

from .loader import is_students

_MOST_OBJECTS = 500


class Snapshot:
    def __init__(self) -> None:
        self._containers: list[tuple[Any, Any]] = []
        self._classes: list[tuple[type, dict[str, Any]]] = []
        self._seen: set[int] = set()
        self._now: list[Any] = []  # All of it again, so that "no change" is one comparison.
        self._before: list[Any] = []

    def add(self, module: ModuleType) -> None:
        # A package gains a name with each submodule that is imported, and must keep it.
        if id(vars(module)) in self._seen or "__path__" in vars(module):
            return
        waiting: deque[Any] = deque([vars(module)])
        room = len(self._seen) + _MOST_OBJECTS
        while waiting and len(self._seen) < room:
            value = waiting.popleft()
            if isinstance(value, FunctionType):
                waiting += value.__defaults__ or ()
            elif not isinstance(value, int | str) and id(value) not in self._seen:
                waiting += self._remember(value)
        self._now = [each for each, _ in self._containers] + [vars(c) for c, _ in self._classes]
        self._before = [copy for _, copy in (*self._containers, *self._classes)]

    def restore(self) -> None:
        if not _differs(self._now, self._before):
            return
        for container, content in self._containers:
            if _differs(container, content):
                container.clear()
                refill = container.update if isinstance(container, dict | set) else container.extend
                refill(content)
        for cls, members in self._classes:
            if _differs(vars(cls), members):
                for name in vars(cls).keys() - members.keys():
                    type.__delattr__(cls, name)
                for name, value in members.items():
                    if vars(cls).get(name) is not value:
                        type.__setattr__(cls, name, value)

    def _remember(self, value: Any) -> list[Any]:
        """Record one object, and return the objects inside it."""
        if type(value) in (dict, list, set, deque):
            self._seen.add(id(value))
            self._containers.append((value, value.copy()))
            return _named_values(value) if isinstance(value, dict) else []
        if isinstance(value, type) and is_students(value):
            self._seen.add(id(value))
            self._classes.append((value, dict(vars(value))))
            return _named_values(vars(value))
        if is_students(type(value)) and type(value).__dictoffset__:
            return [object.__getattribute__(value, "__dict__")]
        return []


def _differs(now: Any, before: Any) -> bool:
    try:
        return bool(now != before)
    except Exception:  # It holds an object whose == is broken.
        return True


def _named_values(namespace: Any) -> list[Any]:
    return [
        value
        for name, value in namespace.items()
        if isinstance(name, str) and (name == "__init__" or not name.endswith("__"))
    ]
