"""Reads a hand-in's files into memory, within limits. Nothing is extracted or changed."""

import io
import os
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

MOST_FILES = 20_000
MOST_BYTES = 100 << 20  # Of the files that we read, after unpacking.
MOST_NESTING = 3

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_READ = (".py", ".ipynb", ".md", ".txt", ".zip", ".json")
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
    "checks/tables/scoring.json": ("",),  # The autograder, in a kit of any release.
}


class Refused(Exception):
    """This hand-in is not safe to read. The message says why."""


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith((".", "~$")) and name not in (".", ".."))


def member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    return name.replace("\\", "/")


def escapes(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/") or bool(re.match("[A-Za-z]:/", name))


class Files:
    """Maps each path within the hand-in to its bytes; None for a kind that we do not read."""

    def __init__(self) -> None:
        self.content: dict[str, bytes | None] = {}
        self.problems: list[str] = []
        self._count = self._bytes = 0

    def add_path(self, path: Path, name: str = "", root: Path | None = None) -> None:
        """Add a file or a folder. Links may not lead out of `root`."""
        root = root or path.resolve()
        try:
            if path.is_symlink() and not path.resolve().is_relative_to(root):
                raise Refused(f"{name or path.name} is a link that leads outside the hand-in")
            if path.is_dir():
                self._add_folder(path, name, root)
            elif path.is_file():
                self._add(name or path.name, lambda: path.open("rb"), 0)
        except (OSError, RuntimeError) as error:
            self.problems.append(f"{name or path.name} could not be read: {_reason(error)}")

    def add_members(
        self, archive: zipfile.ZipFile, members: list[tuple[str, zipfile.ZipInfo]], depth: int = 0
    ) -> None:
        """Add members of an archive, each under the name paired with it."""
        self._counted(len(members))
        marked = tuple(
            name.removesuffix(marker) + (f"{inner}/" if inner else "")
            for name, _ in members
            for marker, skipped in _MARKERS.items()
            if f"/{name}".endswith(f"/{marker}")
            for inner in skipped
        )
        for name, member in members:
            if escapes(member_name(member)):
                raise Refused(f"the path {member_name(member)} leads out of its archive")
            if member.is_dir() or name.startswith(marked) or any(map(is_clutter, name.split("/"))):
                continue
            opener = partial(archive.open, member)
            try:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # Python unpacks the other methods without any bound on memory.
                    raise ValueError("zip it again with ordinary (deflate) compression")
                if stat.S_ISLNK(member.external_attr >> 16):
                    with opener() as link:
                        _check_link(member_name(member), link.read(4096).decode("utf-8", "replace"))
                else:
                    self._add(name, opener, depth, member.file_size)
            except ZIP_ERRORS as error:
                self.problems.append(f"{name} could not be unpacked: {_reason(error)}")

    def _add_folder(self, folder: Path, name: str, root: Path) -> None:
        names = sorted(os.listdir(folder))
        if name and folder.is_symlink():
            return
        for marker, skipped in _MARKERS.items():
            if marker.partition("/")[0] in names and (folder / marker).is_file():
                names = [entry for entry in names if {entry, ""}.isdisjoint(skipped)]
        self._counted(len(names))
        for entry in names:
            if not is_clutter(entry):
                self.add_path(folder / entry, f"{name}/{entry}".lstrip("/"), root)

    def _add(self, name: str, opener: Callable[[], IO[bytes]], depth: int, size: int = 0) -> None:
        while name in self.content:
            name = f"again/{name}"
        if not name.lower().endswith(_READ):
            self.content[name] = None
            return
        room = MOST_BYTES - self._bytes
        if size <= room:
            with opener() as file:
                data = b"".join(_chunks(file, room))
            size = len(data)
        if size > room:
            raise Refused(f"its files come to more than {MOST_BYTES >> 20} MB")
        self._bytes += size
        if name.lower().endswith(".zip"):
            self._add_archive(name, data, depth + 1)
        else:
            self.content[name] = data

    def _add_archive(self, name: str, data: bytes, depth: int) -> None:
        if depth > MOST_NESTING:
            raise Refused(f"it has zips nested more than {MOST_NESTING} deep")
        if data.count(b"PK\1\2") > MOST_FILES:  # Opening it would read all those entries.
            self._counted(MOST_FILES + 1)
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except ZIP_ERRORS:
            self.content[name] = None
            self.problems.append(f"{name} is damaged, or is not a zip")
            return
        members = [(f"{name}/{member_name(member)}", member) for member in archive.infolist()]
        self.add_members(archive, members, depth)

    def _counted(self, more: int) -> None:
        self._count += more
        if self._count > MOST_FILES:
            raise Refused(f"it holds more than {MOST_FILES:,} files")


def _chunks(file: IO[bytes], room: int) -> list[bytes]:
    """Read to the end, or until there is clearly no room."""
    chunks = []
    while room >= 0 and (chunk := file.read(1 << 18)):
        chunks.append(chunk)
        room -= len(chunk)
    return chunks


def _check_link(name: str, target: str) -> None:
    if escapes(posixpath.normpath(posixpath.join(posixpath.dirname(name), target))):
        raise Refused(f"{name} is a link that leads outside the hand-in")


def _reason(error: Exception) -> str:
    if "encrypted" in str(error):
        return "it needs a password"
    return getattr(error, "strerror", None) or str(error)[:100]
