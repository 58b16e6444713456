"""Reads a hand-in's files into memory, within limits. Nothing is extracted or changed."""

import io
import os
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from autograder.submission import members
from autograder.submission.members import Allowance, Member, Refused, Unreadable, copied

MOST_FILES = 20_000
MOST_BYTES = 100 << 20  # Of code, notebooks and text, after unpacking.
MOST_OTHER_BYTES = 50 << 20  # Past this, documents and data files are named but not read.
MOST_NESTING = 3

_WORK = (".py", ".ipynb", ".md", ".txt")
_CLUTTER = {
    "__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini",
}  # fmt: skip
# What a virtual environment makes. Anything else beside its pyvenv.cfg may be the student's.
_ENVIRONMENT = ("bin", "etc", "include", "Include", "lib", "Lib", "lib64", "Scripts", "share")
# Each path marks the folder that holds it, and says which entries there are not the student's
# ("" for all of them).
_MARKERS = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta/history": ("",),
    "sandbox/worker/boot.py": ("",),  # The autograder, in a kit.
    "checks/python.toml": ("",),  # The same, in a kit of the first release.
    "lessons/start.md": ("lessons", "warmups"),
    "lessons/pictures/loop.svg": ("lessons", "warmups"),
}


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith((".", "~$")) and name not in (".", ".."))


def escapes(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/") or bool(re.match("[A-Za-z]:/", name))


class Files:
    """Maps each path within the hand-in to its bytes, or to None if it was not read."""

    def __init__(self) -> None:
        self.content: dict[str, bytes | None] = {}
        self.unreadable: dict[str, bytes] = {}  # Archives that we cannot open, but a person may.
        self.problems: list[tuple[str, str]] = []  # Each a path, and what is wrong with it.
        self._count = Allowance(MOST_FILES, f"it holds more than {MOST_FILES:,} files")
        self._work = Allowance(MOST_BYTES, f"its files come to more than {MOST_BYTES >> 20} MB")
        self._others = Allowance(MOST_OTHER_BYTES, "")
        self._archives = members.archive_allowance()

    def add_path(self, path: Path, name: str = "", root: Path | None = None) -> None:
        """Add a file or a folder. Links may not lead out of `root`."""
        root = root or path.resolve()
        try:
            if path.is_symlink() and not path.resolve().is_relative_to(root):
                raise Refused(f"{name or path.name} is a link that leads outside the hand-in")
            if path.is_dir():
                self._add_folder(path, name, root)
            elif path.is_file():
                self._add(name or path.name, lambda: path.open("rb"), 0, path.stat().st_size)
        except (OSError, RuntimeError) as error:
            self.problems.append((name or path.name, f"could not be read: {_reason(error)}"))

    def add_data(self, name: str, data: bytes) -> None:
        self._add(name, lambda: io.BytesIO(data), 0, len(data))

    def add_members(self, named: list[tuple[str, Member]], depth: int = 0) -> None:
        """Add members of an archive, each under the name paired with it."""
        marked = tuple(
            name.removesuffix(marker) + (f"{inner}/" if inner else "")
            for name, _ in named
            for marker, skipped in _MARKERS.items()
            if f"/{name}".endswith(f"/{marker}")
            for inner in skipped
        )
        for name, member in named:
            if escapes(member.path):
                raise Refused(f"the path {member.path} leads out of its archive")
            if member.is_folder or name.startswith(marked) or any(map(is_clutter, name.split("/"))):
                continue
            self._count.spend(1)
            try:
                if member.link:
                    _check_link(member.path, member.link())
                else:
                    self._add(name, member.open, depth, member.size)
            except members.ERRORS as error:
                self.problems.append((name, f"could not be unpacked: {_reason(error)}"))

    def _add_folder(self, folder: Path, name: str, root: Path) -> None:
        names = sorted(entry for entry in os.listdir(folder) if not is_clutter(entry))
        if name and folder.is_symlink():
            return
        for marker, skipped in _MARKERS.items():
            if marker.partition("/")[0] in names and (folder / marker).is_file():
                names = [entry for entry in names if {entry, ""}.isdisjoint(skipped)]
        self._count.spend(len(names))
        for entry in names:
            self.add_path(folder / entry, f"{name}/{entry}".lstrip("/"), root)

    def _add(self, name: str, opener: Callable[[], IO[bytes]], depth: int, size: int = 0) -> None:
        while name in self.content:
            name = f"again/{name}"
        if name.lower().endswith(members.SUFFIXES):
            self._add_archive(name, opener, depth + 1)
            return
        self.content[name] = None
        if name.lower().endswith(_WORK):
            self._work.spend(size if size > self._work.left else 0)  # Refuse it without reading.
            with opener() as file:
                self.content[name] = copied(file, self._work).read()
        elif size <= self._others.left:
            with suppress(Refused), opener() as file:
                self.content[name] = copied(file, self._others).read()

    def _add_archive(self, name: str, opener: Callable[[], IO[bytes]], depth: int) -> None:
        if depth > MOST_NESTING:
            raise Refused(f"it has archives nested more than {MOST_NESTING} deep")
        with opener() as file:
            archive = copied(file, self._archives)
        try:
            found = members.members_of(archive, self._archives)
        except Unreadable as reason:
            self.content[name] = None
            with suppress(Refused):
                archive.seek(0)
                self.unreadable[name] = copied(archive, self._others).read()
            self.problems.append((name, str(reason)))
            return
        self.add_members([(f"{name}/{member.path}", member) for member in found], depth)


def _check_link(name: str, target: str) -> None:
    if escapes(posixpath.normpath(posixpath.join(posixpath.dirname(name), target))):
        raise Refused(f"{name} is a link that leads outside the hand-in")


def _reason(error: Exception) -> str:
    if "encrypted" in str(error):
        return "it needs a password"
    return getattr(error, "strerror", None) or str(error)[:100]
