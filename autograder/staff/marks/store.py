"""marking.sqlite: every action of the marking page, with who, when and the earlier value.

Nothing is ever changed or deleted. An action names those that it replaces, which are the ones that
its marker saw. So two markers who did not see each other leave two current actions, a clash, and
merging two copies is only a union.
"""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

from autograder.common.errors import UsageError

FILE_NAME, _FORMAT = "marking.sqlite", 1
RESCALED = ", rescaled"  # Follows the marker's name, when a change of points scales their mark.
_TABLE = """CREATE TABLE IF NOT EXISTS actions (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, student TEXT NOT NULL, subject TEXT NOT NULL,
    value TEXT NOT NULL, earlier TEXT NOT NULL, replaces TEXT NOT NULL, basis TEXT NOT NULL,
    who TEXT NOT NULL, at TEXT NOT NULL, undoes TEXT NOT NULL
)"""


class Key(NamedTuple):
    kind: str  # rubric, scale, answer, adjustment, line, flag, sheet or kept
    student: str
    subject: str


class Action(NamedTuple):
    id: str
    key: Key
    value: Any  # None clears it.
    earlier: Any
    replaces: list[str]
    basis: str  # A checksum of the work that the marker saw. For a removed item, who had it.
    who: str
    at: str
    undoes: str = ""


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.actions: dict[str, Action] = {}  # In the order in which they arrived here.
        self._by_student: dict[str, dict[Key, list[Action]]] = {}
        self._replaced: set[str] = set()
        self._last_row = 0
        self.refresh()

    def refresh(self) -> set[str]:
        """Read what has been added, by anyone. Returns the students whom it is about."""
        if not self.path.exists():
            return set()
        with _opened(self.path) as database:
            query = "SELECT rowid, * FROM actions WHERE rowid > ? ORDER BY rowid"
            rows = database.execute(query, (self._last_row,)).fetchall()
        added = [_action(row[1:]) for row in rows]
        for action in added:
            self.actions[action.id] = action
            self._replaced.update(action.replaces)
            self._by_student.setdefault(action.key.student, {}).setdefault(action.key, []).append(
                action
            )
        self._last_row = rows[-1][0] if rows else self._last_row
        return {action.key.student for action in added}

    def history(self, key: Key) -> list[Action]:
        return self._by_student.get(key.student, {}).get(key, [])

    def current(self, key: Key) -> list[Action]:
        return [action for action in self.history(key) if action.id not in self._replaced]

    def keys(self, kind: str, student: str) -> list[Key]:
        return [key for key in self._by_student.get(student, {}) if key.kind == kind]

    @property
    def students(self) -> set[str]:
        return self._by_student.keys() - {""}

    def holders(self, item: str) -> list[str]:
        """The students who have this rubric item."""
        keys = (Key("answer", each, item.partition(".")[0]) for each in sorted(self.students))
        return [
            key.student
            for key in keys
            if any(each.value and item in each.value["items"] for each in self.current(key))
        ]

    def record(
        self, key: Key, value: Any, seen: Sequence[str], basis: str, who: str, undoes: str = ""
    ) -> None:
        """`seen` are the ids of the actions that the marker was shown."""
        replaced = [action for action in self.history(key) if action.id in seen]
        earlier = replaced[-1].value if replaced else None
        ids, at = [action.id for action in replaced], timestamp()
        self.add([Action(uuid.uuid4().hex, key, value, earlier, ids, basis, who, at, undoes)])

    def add(self, actions: Iterable[Action]) -> None:
        """Those that are here already are left out."""
        rows = [
            (a.id, *a.key, *map(json.dumps, (a.value, a.earlier, a.replaces)), *a[5:])
            for a in actions
        ]
        with _opened(self.path) as database, database:
            database.executemany(f"INSERT OR IGNORE INTO actions VALUES ({'?, ' * 10}?)", rows)

    def undo(self, who: str) -> Key:
        """Take back this marker's last action that is not yet undone."""
        undone = {action.undoes for action in self.actions.values()}
        own = (a for a in reversed(self.actions.values()) if a.who == who and not a.undoes)
        if (last := next((action for action in own if action.id not in undone), None)) is None:
            raise UsageError(f"{who} has nothing to undo.")
        if last.key.kind == "kept":
            raise UsageError("Keeping a student's marks cannot be undone. Change each mark.")
        current = self.current(last.key)
        mine, others = ([a for a in current if (a.who == who) == own] for own in (True, False))
        if not mine and others[0].who.endswith(RESCALED):
            raise UsageError("The points have changed since, so that cannot be undone.")
        if not mine:
            raise UsageError(f"{others[0].who} has changed that since, so it cannot be undone.")
        before, seen = [self.actions[each] for each in last.replaces], [a.id for a in mine]
        if last.key.kind == "rubric" and not before and self.holders(last.key.subject):
            raise UsageError("Some answers have that item now. To remove it, use its Edit button.")
        # In a clash, taking the last of one's own side back leaves the other's.
        if others and not any(each.value and each.who == who for each in before):
            before, seen = others, [action.id for action in current]
        for side in before:  # Each under its marker's name, so that only they can undo it in turn.
            self.record(last.key, side.value, seen, side.basis, side.who, undoes=last.id)
        if not before:
            self.record(last.key, None, seen, "", who, undoes=last.id)
        return last.key


def timestamp() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


def is_clash(current: Sequence[Action]) -> bool:
    return any(action.value != current[0].value for action in current)


def _action(row: Sequence[str]) -> Action:
    value, earlier, replaces = map(json.loads, row[4:7])
    return Action(row[0], Key(*row[1:4]), value, earlier, replaces, *row[7:])


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT:
                raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
            if not version:
                database.execute(_TABLE)
                database.execute(f"PRAGMA user_version = {_FORMAT}")
            yield database
    except sqlite3.Error as error:
        raise UsageError(f"{path} cannot be used: {error}.") from None
