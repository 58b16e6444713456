"""The ledger's entries, in memory. Nothing here reads or writes a file.

Nothing is ever changed or deleted. An action names those that it replaces, which are the ones that
its marker saw. So two markers who did not see each other leave two current actions, a clash, and
merging two copies is only a union. docs/results.md lists the kinds of key and their values.
"""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from typing import Any, NamedTuple


class Key(NamedTuple):
    kind: str
    student: str = ""  # Empty if it is about the whole class.
    subject: str = ""


class Action(NamedTuple):
    id: str
    key: Key
    value: Any  # None clears it.
    earlier: Any = None
    replaces: Sequence[str] = ()
    basis: str = ""  # A checksum of the work that it was given for.
    who: str = ""
    at: str = ""
    undoes: str = ""  # The batch that it takes back.
    window: str = ""  # The browser window that it came from. Only that window can undo it.
    batch: str = ""  # Shared by the actions that one key press made.


class Change(NamedTuple):
    """An action that is yet to be recorded."""

    key: Key
    value: Any
    basis: str = ""
    seen: Sequence[str] | None = None  # The actions that it replaces. None for all current ones.


class Decisions:
    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self.actions: dict[str, Action] = {}  # In the order in which they arrived here.
        self._by_student: dict[str, dict[Key, list[Action]]] = {}
        self._replaced: set[str] = set()
        self.extend(actions)

    def extend(self, actions: Iterable[Action]) -> None:
        for action in actions:
            if action.id not in self.actions:
                self.actions[action.id] = action
                self._replaced.update(action.replaces)
                own = self._by_student.setdefault(action.key.student, {})
                own.setdefault(action.key, []).append(action)

    def history(self, key: Key) -> list[Action]:
        return self._by_student.get(key.student, {}).get(key, [])

    def current(self, key: Key) -> list[Action]:
        return [action for action in self.history(key) if action.id not in self._replaced]

    def sides(self, key: Key) -> list[Action]:
        """The current actions, without those of markers who have withdrawn theirs."""
        return [each for each in self.current(key) if each.value is not None or not each.undoes]

    def value(self, key: Key) -> Any:
        """The latest value, for a key on which there can be no clash."""
        sides = self.sides(key)
        return sides[-1].value if sides else None

    def keys(self, kind: str, student: str = "") -> list[Key]:
        return [key for key in self._by_student.get(student, {}) if key.kind == kind]

    @property
    def students(self) -> list[str]:
        return sorted(self._by_student.keys() - {""})

    def holders(self, item: str) -> list[str]:
        """The students who have this rubric item."""
        keys = (Key("answer", student, item.partition(".")[0]) for student in self.students)
        return [
            key.student
            for key in keys
            if any(each.value and item in each.value["items"] for each in self.current(key))
        ]


def checksum(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def timestamp() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")
