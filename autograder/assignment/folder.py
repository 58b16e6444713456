"""An assignment is a folder. Staff have all of it, and a kit has a copy without the answers."""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder import __version__
from autograder.assignment.description import FILE_NAME, read_description
from autograder.assignment.parts import Part, Question
from autograder.common.errors import UsageError, suggestion, where_raised
from autograder.common.installation import DEFAULT_ASSIGNMENT, PACKAGE
from autograder.common.text_files import write_atomically

TABLES = "_tables"  # In a kit or a bundle: the tables, ready made.
_FOLDERS = ("accepted", "activities", "cases", "checks", "lesson", TABLES)
_CLUTTER = ("__pycache__", "Thumbs.db")
# What makes the tables. A change to it, in a checkout of cardlab, makes them anew.
_BUILDERS = (
    "source/review/*.py",
    "staff/authoring/*.py",
    "staff/cases/*.py",
    "staff/release/*.py",
    "staff/release/templates/lesson/**/*.*",
)
_loaded: dict[tuple[Path, str], "Assignment"] = {}


class Assignment:
    """What is worked out from the solutions is kept in tables: see staff/release/tables.py."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.description = read_description(folder / FILE_NAME)
        self.title, self.package = self.description.title, self.description.package
        self._tables: dict[str, Any] = {}

    @classmethod
    def load(cls, folder: Path | str = DEFAULT_ASSIGNMENT) -> "Assignment":
        """The same object, for as long as the folder's files stay the same."""
        fresh = cls(Path(folder).resolve())
        return _loaded.setdefault((fresh.folder, fresh.fingerprint), fresh)

    @classmethod
    def holding(cls, file: Path) -> "Assignment":
        """The assignment that this file is in."""
        for (folder, _), assignment in reversed(_loaded.items()):
            if folder in file.parents:
                return assignment
        return cls.load(next(each for each in file.parents if (each / FILE_NAME).is_file()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Assignment.holding, (self.folder / FILE_NAME,)

    def __repr__(self) -> str:
        return f"Assignment({self.fingerprint})"

    @property
    def is_default(self) -> bool:
        return self.folder == DEFAULT_ASSIGNMENT

    @cached_property
    def has_solutions(self) -> bool:
        return (self.folder / self.package).is_dir()

    def files(self) -> Iterator[Path]:
        """Its own files. The folder may also hold a class, a course.toml or a release."""
        for name in (FILE_NAME, "lab.py", "activities.py", *self.description.files):
            if (self.folder / name).is_file():
                yield self.folder / name
        for name in (self.package, *_FOLDERS):
            yield from _files_under(self.folder / name)

    def contents(self) -> dict[str, bytes]:
        return {p.relative_to(self.folder).as_posix(): p.read_bytes() for p in self.files()}

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name, data in self.contents().items():
            digest.update(f"{name} {len(data)} ".encode() + data)
        return digest.hexdigest()[:16]

    def table(self, name: str) -> Any:
        if name not in self._tables:
            self._tables[name] = json.loads(self._table_text(name))
        return self._tables[name]

    def _table_text(self, name: str) -> bytes:
        if (self.folder / TABLES).is_dir():
            return (self.folder / TABLES / f"{name}.json").read_bytes()
        kept = self._cache / f"{name}.json"
        with suppress(OSError):
            return kept.read_bytes()
        # By name, because a kit has no such module.
        value = import_module("autograder.staff.release.tables").make_table(self, name)
        text = json.dumps(value, separators=(",", ":")).encode()
        with suppress(OSError):  # In a read-only folder, each run makes the tables that it needs.
            if not self._cache.exists():
                for older in self._cache.parent.glob("cardlab-*"):
                    shutil.rmtree(older, ignore_errors=True)
            write_atomically(kept, text)
        return text

    @cached_property
    def _cache(self) -> Path:
        paths = sorted(path for pattern in _BUILDERS for path in PACKAGE.glob(pattern))
        state = __version__, self.fingerprint, [path.stat().st_mtime_ns for path in paths]
        name = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
        return self.folder / "__pycache__" / f"cardlab-{name}"

    @cached_property
    def parts(self) -> dict[str, Part]:
        """In the order of work: a part needs only those before it."""
        return {
            name: Part(name, points, *map(tuple, names))
            for name, (points, *names) in self.table("outline")["parts"].items()
        }

    @property
    def given(self) -> dict[str, list[str]]:
        """The modules that are no part, each with the parts that a course needs to have it."""
        return dict(self.table("outline")["given"])

    @property
    def homes(self) -> dict[str, str]:
        """The module of each public name."""
        return dict(self.table("outline")["homes"])

    @property
    def constants(self) -> dict[str, int]:
        return dict(self.table("outline")["constants"])

    @property
    def tested(self) -> list[str]:
        """The parts that students write tests for."""
        return list(self.table("exercises")["example_tests"])

    @cached_property
    def questions(self) -> dict[int, Question]:
        return {int(number): Question(*each) for number, each in self.table("questions").items()}

    @cached_property
    def data(self) -> dict[str, bytes]:
        """The files that lie beside the student's code, here and while it is checked."""
        return {name: (self.folder / name).read_bytes() for name in self.description.files}

    def part_named(self, name: str) -> Part:
        if name not in self.parts:
            raise UsageError(f"There is no part called {name!r}. {suggestion(name, self.parts)}")
        return self.parts[name]

    def with_upstream(self, *names: str) -> list[str]:
        """These parts and all that they need, directly or not, in the assignment's order."""
        found = set(names)
        for part in reversed(self.parts.values()):
            if part.name in found:
                found.update(part.needs)
        return [name for name in self.parts if name in found]

    def has_code(self, name: str) -> bool:
        return (self.folder / name).is_dir() or (self.folder / f"{name}.py").is_file()

    def import_code(self, name: str) -> ModuleType:
        """The author's own code, such as checks.test_account. It may use relative imports."""
        root = f"_assignment_{id(self):x}"
        if root not in sys.modules:
            sys.modules[root] = ModuleType(root)
            sys.modules[root].__path__ = [str(self.folder)]
        # A stale .pyc could hide an edit that was made within a second of the last one.
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, self._is_being_edited
        try:
            return import_module(f"{root}.{name}")
        except UsageError:
            raise
        except Exception as error:
            raise UsageError(where_raised(error, self.folder)) from None
        finally:
            sys.dont_write_bytecode = setting

    @property
    def _is_being_edited(self) -> bool:
        return sys.dont_write_bytecode or not self.is_default


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name.startswith(".") or path.name in _CLUTTER:
            continue
        if path.is_dir():
            yield from _files_under(path)
        else:
            yield path
