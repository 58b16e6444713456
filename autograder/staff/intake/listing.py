"""A class as a tree of names, whether it is a folder or an archive. Paths use forward slashes."""

import os
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from autograder.common.errors import UsageError
from autograder.submission.files import Files, is_clutter
from autograder.submission.members import ERRORS, Allowance, Member, Refused, Unreadable, members_of

_LONGEST_NOTE = 100_000
_LARGEST_TAR = 2 << 30


class Listing(Protocol):
    path: Path

    def children(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder too."""

    def read_note(self, path: str, most: int = _LONGEST_NOTE) -> bytes:
        """The start of a small file, such as a receipt. Empty if it cannot be read."""

    def add_to(self, files: Files, path: str, name: str) -> None:
        """Add a file or a whole folder, under a name."""


def open_class(path: Path) -> Listing:
    return _open(path, os.getpid(), path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _open(path: Path, process: int, changed: int) -> Listing:
    """Once for each process: forked ones would share an open zip's position."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    if path.is_dir():
        return _Folder(path)
    try:
        return _Archive(path)
    except (Unreadable, Refused) as reason:
        raise UsageError(f"{path} is neither a folder nor a readable zip: it {reason}.") from None


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def children(self, folder: str) -> dict[str, bool]:
        try:
            entries = sorted(os.scandir(self.path / folder), key=lambda entry: entry.name)
        except OSError:
            return {}
        return {e.name: e.is_dir(follow_symlinks=False) for e in entries if not is_clutter(e.name)}

    def read_note(self, path: str, most: int = _LONGEST_NOTE) -> bytes:
        note = self.path / path
        if note.is_symlink() or not note.is_file() or not os.access(note, os.R_OK):
            return b""
        with note.open("rb") as file:
            return file.read(most)

    def add_to(self, files: Files, path: str, name: str) -> None:
        if (self.path / path).is_symlink():
            raise Refused(f"{path} is a link that leads outside the hand-in")
        files.add_path(self.path / path, name)


class _Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        room = Allowance(_LARGEST_TAR, "is over 2 GB once unpacked, so unpack it first")
        self._children: dict[str, dict[str, bool]] = {}
        self._below: dict[str, list[tuple[str, Member]]] = {}
        file = path.open("rb")
        weakref.finalize(self, file.close)
        for member in members_of(file, room):
            # A path that escapes is filed under its first real name, and refused when it is read.
            names = [n for n in member.path.split("/") if n not in ("", ".", "..")]
            for depth, name in enumerate(names[:6]):
                folder, is_folder = (
                    "/".join(names[:depth]),
                    member.is_folder or depth + 1 < len(names),
                )
                if not is_clutter(name):
                    self._children.setdefault(folder, {})[name] = is_folder
                rest = "/".join(names[depth + 1 :])
                self._below.setdefault(f"{folder}/{name}".lstrip("/"), []).append((rest, member))

    def children(self, folder: str) -> dict[str, bool]:
        return dict(sorted(self._children.get(folder, {}).items()))

    def read_note(self, path: str, most: int = _LONGEST_NOTE) -> bytes:
        try:
            with self._below[path][0][1].open() as file:
                return file.read(most)
        except (KeyError, *ERRORS):
            return b""

    def add_to(self, files: Files, path: str, name: str) -> None:
        members = [(f"{name}/{rest}".strip("/"), member) for rest, member in self._below[path]]
        files.add_members(members)
