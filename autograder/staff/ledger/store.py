"""marking.sqlite, and the copy from which it is restored.

Each write goes to both files in one transaction. Since actions are only ever added, a file that
was lost, emptied or replaced by an older one is mended by adding what the other has.
"""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.staff.ledger.actions import Action, Change, Decisions, Key, timestamp

FILE_NAME, COPY_NAME, FORMAT = "marking.sqlite", ".marking-copy.sqlite", 2
PROGRAM = "cardlab"  # Who records a fact that is nobody's decision.
_COLUMNS = """(
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, student TEXT NOT NULL, subject TEXT NOT NULL,
    value TEXT NOT NULL, earlier TEXT NOT NULL, replaces TEXT NOT NULL, basis TEXT NOT NULL,
    who TEXT NOT NULL, at TEXT NOT NULL, undoes TEXT NOT NULL, window TEXT NOT NULL,
    batch TEXT NOT NULL
)"""
_INSERT = "INSERT OR IGNORE INTO {}.actions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_SCHEMAS = {"main": FILE_NAME, "copy": COPY_NAME}


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.decisions = Decisions()
        self.notices: list[str] = []  # What had to be restored.
        self._last: tuple[int, str] | None = None  # The number and id of the last row read.
        self.refresh()

    def refresh(self) -> None:
        """Read what has been added, by anyone."""
        if not self._read_new_rows():
            self._restore()
            self._read_new_rows()

    def record(self, changes: Iterable[Change], who: str, window: str = "") -> None:
        batch, at, actions = uuid.uuid4().hex, timestamp(), []
        for key, value, basis, seen in changes:
            if seen is None:
                replaced = self.decisions.current(key)
            else:
                replaced = [each for each in self.decisions.history(key) if each.id in seen]
            earlier, ids = replaced[-1].value if replaced else None, [each.id for each in replaced]
            name = uuid.uuid4().hex
            actions.append(
                Action(name, key, value, earlier, ids, basis, who, at, "", window, batch)
            )
        self.add(actions)

    def note(self, facts: Mapping[Key, Any]) -> None:
        """Record those of these facts that are new."""
        as_stored = {key: json.loads(json.dumps(value)) for key, value in facts.items()}
        new = (Change(k, v) for k, v in as_stored.items() if self.decisions.value(k) != v)
        self.record(new, PROGRAM)

    def add(self, actions: Iterable[Action]) -> None:
        """All of them, or none. Those that are here already are left out."""
        if rows := [_row(action) for action in actions]:
            self.refresh()
            with self._opened() as database:
                for schema in _SCHEMAS:
                    database.executemany(_INSERT.format(schema), rows)
            self.refresh()

    def _read_new_rows(self) -> bool:
        """False if the files are no longer the two that were read before."""
        if self._last is None or not all((self.folder / n).exists() for n in _SCHEMAS.values()):
            return False
        number, name = self._last
        try:
            with self._opened() as database:
                query = "SELECT rowid, * FROM main.actions WHERE rowid >= ? ORDER BY rowid"
                rows = database.execute(query, (number,)).fetchall()
                (in_copy,) = database.execute("SELECT max(rowid) FROM copy.actions").fetchone()
        except UsageError:
            return False
        is_continued = not number or (bool(rows) and rows[0][:2] == (number, name))
        if not is_continued or (in_copy or 0) != (rows[-1][0] if rows else 0):
            return False
        self.decisions.extend(action_in(row[1:]) for row in rows)
        self._last = rows[-1][:2] if rows else self._last
        return True

    def _restore(self) -> None:
        """Make both files hold all that either holds, and all that was read from them before."""
        formats = {name: format_of(self.folder / name) for name in _SCHEMAS.values()}
        unusable = [name for name, found in formats.items() if found not in (0, FORMAT)]
        if unusable and FORMAT not in formats.values() and not self.decisions.actions:
            raise UsageError(
                f"{self.folder / unusable[0]} cannot be used, and there is no copy to restore it "
                "from. Put it back from your own backup."
            )
        for name in unusable:
            aside = self.folder / f"marking-set-aside-{uuid.uuid4().hex[:6]}.sqlite"
            (self.folder / name).replace(aside)
            self.notices.append(f"{name} was damaged or too old, and is kept as {aside.name}.")
        with self._opened() as database:
            found = {}
            for schema in _SCHEMAS:
                database.execute(f"CREATE TABLE IF NOT EXISTS {schema}.actions {_COLUMNS}")
                if formats[_SCHEMAS[schema]] != FORMAT:
                    database.execute(f"PRAGMA {schema}.user_version = {FORMAT}")
                query = f"SELECT * FROM {schema}.actions ORDER BY rowid"
                found[schema] = {row[0]: row for row in database.execute(query)}
            known = {name: _row(action) for name, action in self.decisions.actions.items()}
            rows = known | found["copy"] | found["main"]
            for schema in _SCHEMAS:
                query = f"SELECT coalesce(max(rowid), 0) FROM {schema}.actions"
                if {len(found[schema]), *database.execute(query).fetchone()} != {len(rows)}:
                    database.execute(f"DELETE FROM {schema}.actions")
                    database.executemany(_INSERT.format(schema), rows.values())
        if lacked := len(rows) - len(found["main"]):
            self.notices.append(
                f"{FILE_NAME} was missing, or was an older version. "
                f"It was restored from its copy, with {counted(lacked, 'more action')}."
            )
        self._last = 0, ""

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """In one transaction, which keeps other processes from writing."""
        path = self.folder / FILE_NAME
        try:
            with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
                database.execute("ATTACH ? AS copy", (str(self.folder / COPY_NAME),))
                database.execute("BEGIN IMMEDIATE")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise UsageError(f"{path} cannot be used: {error}.") from None


def format_of(path: Path) -> int | None:
    """0 if the file is missing or empty, and None if it is damaged."""
    if not path.exists():
        return 0
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            (state,) = database.execute("PRAGMA quick_check").fetchone()
    except sqlite3.OperationalError as error:  # Such as a lock, which is no damage.
        raise UsageError(f"{path} cannot be used: {error}.") from None
    except sqlite3.DatabaseError:
        return None
    if version > FORMAT:
        raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
    return int(version) if state == "ok" else None


def _row(action: Action) -> tuple[str, ...]:
    texts = map(json.dumps, (action.value, action.earlier, action.replaces))
    return (action.id, *action.key, *texts, *action[5:])


def action_in(row: Sequence[str]) -> Action:
    value, earlier, replaces = map(json.loads, row[4:7])
    return Action(row[0], Key(*row[1:4]), value, earlier, replaces, *row[7:])
