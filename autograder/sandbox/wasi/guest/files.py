"""Files that live in the guest's memory. No folder of the real machine is ever opened to it."""

import builtins
import errno
import io
import os
import posixpath
import stat
import sys
from collections.abc import Callable, Iterator
from typing import Any

SCRATCH = "/scratch"
_FIRST_DESCRIPTOR, _MOST_OPEN = 100, 64
_FLAGS = {
    "r": os.O_RDONLY,
    "w": os.O_WRONLY | os.O_CREAT | os.O_TRUNC,
    "a": os.O_WRONLY | os.O_CREAT | os.O_APPEND,
    "x": os.O_WRONLY | os.O_CREAT | os.O_EXCL,
}
_ACCESS = os.O_RDONLY | os.O_WRONLY | os.O_RDWR
Folder = dict[str, Any]  # Each entry is another of these, or a file's bytearray.


def _error(number: int, path: Any) -> OSError:
    return OSError(number, os.strerror(number), os.fspath(path) if path is not None else None)


class File(io.RawIOBase):
    def __init__(self, disk: "Disk", data: bytearray, flags: int, name: Any) -> None:
        self._disk, self._data, self._flags, self._at = disk, data, flags, 0
        self.name, self.mode = name, "rb" if self.readable() else "wb"
        self.descriptor = 0
        if flags & os.O_APPEND:
            self._at = len(data)

    def readable(self) -> bool:
        return self._flags & _ACCESS != os.O_WRONLY

    def writable(self) -> bool:
        return self._flags & _ACCESS != os.O_RDONLY

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._data[self._at : self._at + len(buffer)]
        buffer[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)

    def write(self, data: Any) -> int:
        piece = bytes(data)
        if self._flags & os.O_APPEND:
            self._at = len(self._data)
        self.truncate(max(self._at + len(piece), len(self._data)))
        self._data[self._at : self._at + len(piece)] = piece
        self._at += len(piece)
        return len(piece)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = max(offset + (0, self._at, len(self._data))[whence], 0)
        return self._at

    def truncate(self, size: int | None = None) -> int:
        size = self._at if size is None else size
        self._disk.charge(size - len(self._data), 0)
        self._data[size:] = b""
        self._data += bytes(size - len(self._data))
        return size

    def fileno(self) -> int:
        return self._disk.descriptor_for(self)

    def close(self) -> None:
        self._disk.open_files.pop(self.descriptor, None)
        super().close()

    def status(self) -> os.stat_result:
        return _status(self._data)


def _status(entry: Folder | bytearray) -> os.stat_result:
    kind = stat.S_IFDIR | 0o700 if isinstance(entry, dict) else stat.S_IFREG | 0o600
    times = {"st_atime": 0.0, "st_mtime": 0.0, "st_ctime": 0.0, "st_mtime_ns": 0}
    return os.stat_result((kind, object.__hash__(entry), 1, 1, 0, 0, len(entry), 0, 0, 0), times)


class Entry:
    """As os.DirEntry."""

    def __init__(self, folder: str, name: str, entry: Folder | bytearray) -> None:
        self.name, self.path, self._entry = name, posixpath.join(folder, name), entry

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return isinstance(self._entry, dict)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return _status(self._entry)


class Listing:
    """As what os.scandir returns."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[Entry]:
        return self

    def __next__(self) -> Entry:
        return next(self._entries)

    def __enter__(self) -> "Listing":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


class Disk:
    """Its methods stand in for those of `os`, and raise the same audit events for the guard."""

    def __init__(self) -> None:
        self._root: Folder = {"scratch": {}, "dev": {"null": bytearray()}}
        self._here = SCRATCH
        self.open_files: dict[int, File] = {}
        self._bytes = self._count = 0
        self.limit(sys.maxsize, sys.maxsize, lambda: None)

    def limit(self, most_bytes: int, most_files: int, when_full: Callable[[], None]) -> None:
        self._most_bytes, self._most_files, self._when_full = most_bytes, most_files, when_full

    def charge(self, size: int, count: int) -> None:
        self._bytes, self._count = self._bytes + size, self._count + count
        if self._bytes > self._most_bytes or self._count > self._most_files:
            self._when_full()

    def install(self) -> None:
        """Do it before other modules are imported, since some keep these functions by name."""
        posix = sys.modules["posix"]
        for name in (
            "access", "chdir", "chmod", "close", "fstat", "fsync", "getcwd", "listdir", "lseek",
            "mkdir", "open", "read", "readlink", "remove", "rename", "rmdir", "scandir", "stat",
            "utime", "write",
        ):  # fmt: skip
            vars(os)[name] = vars(posix)[name] = getattr(self, name)
        for name, same_as in (("lstat", "stat"), ("unlink", "remove"), ("replace", "rename")):
            vars(os)[name] = vars(posix)[name] = getattr(self, same_as)
        for module in (builtins, io, sys.modules["_io"]):
            vars(module)["open"] = self.open_stream
        for module in (io, sys.modules["_io"]):
            vars(module)["open_code"] = lambda path: self.open_stream(path, "rb")
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            supported.clear()

    def _place(self, path: Any) -> tuple[Folder, str]:
        """The folder that holds it, and its name there."""
        name = os.fsdecode(path)
        if "\0" in name:
            raise ValueError("embedded null byte")
        if not name:
            raise _error(errno.ENOENT, path)
        *folders, last = posixpath.normpath(posixpath.join(self._here, name)).lstrip("/").split("/")
        folder: Any = self._root if last else {"": self._root}
        for each in folders:
            if not isinstance(folder := folder.get(each), dict):
                raise _error(errno.ENOENT if folder is None else errno.ENOTDIR, path)
        return folder, last

    def _find(self, path: Any, kind: type = object) -> Any:
        folder, name = self._place(path)
        if name not in folder:
            raise _error(errno.ENOENT, path)
        if not isinstance(folder[name], kind):
            raise _error(errno.ENOTDIR if kind is dict else errno.EISDIR, path)
        return folder[name]

    def _open(self, path: Any, flags: int) -> File:
        folder, name = self._place(path)
        if name in folder and flags & os.O_EXCL:
            raise _error(errno.EEXIST, path)
        if name not in folder and flags & os.O_CREAT:
            self.charge(0, 1)
            folder[name] = bytearray()
        data = bytearray() if path == os.devnull else self._find(path, bytearray)
        file = File(self, data, flags, os.fspath(path))
        if flags & os.O_TRUNC:
            file.truncate(0)
        return file

    def descriptor_for(self, file: File) -> int:
        if not file.descriptor:
            numbers = range(_FIRST_DESCRIPTOR, _FIRST_DESCRIPTOR + _MOST_OPEN)
            file.descriptor = next((n for n in numbers if n not in self.open_files), 0)
            if not file.descriptor:
                raise _error(errno.EMFILE, None)
            self.open_files[file.descriptor] = file
        return file.descriptor

    def _file(self, descriptor: int) -> File:
        if descriptor in (0, 1, 2):
            return File(self, bytearray(), os.O_RDWR, descriptor)
        if descriptor not in self.open_files:
            raise _error(errno.EBADF, None)
        return self.open_files[descriptor]

    def open_stream(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: Callable[[Any, int], int] | None = None,
    ) -> Any:
        """The built-in open()."""
        kinds = [letter for letter in mode if letter in _FLAGS]
        if len(kinds) != 1 or set(mode) - {*_FLAGS, "b", "t", "+"} or {"b", "t"} <= set(mode):
            raise ValueError(f"invalid mode: {mode!r}")
        flags = _FLAGS[kinds[0]] & ~_ACCESS | os.O_RDWR if "+" in mode else _FLAGS[kinds[0]]
        if isinstance(file, int):
            raw = self._file(file)
        else:
            path = os.fspath(file)
            sys.audit("open", path, mode, flags)
            raw = self._file(opener(path, flags)) if opener else self._open(path, flags)
        if "b" in mode and not buffering:
            return raw
        stream: Any
        if "+" in mode:
            stream = io.BufferedRandom(raw)
        else:
            stream = io.BufferedReader(raw) if "r" in mode else io.BufferedWriter(raw)
        if "b" not in mode:
            encoding = "utf-8" if encoding in (None, "locale") else encoding
            stream = io.TextIOWrapper(stream, encoding, errors, newline)
            stream.mode = mode
        return stream

    def open(self, path: Any, flags: int, mode: int = 0, *, dir_fd: None = None) -> int:
        sys.audit("open", os.fspath(path), None, flags)
        return self._open(path, flags).fileno()

    def close(self, descriptor: int) -> None:
        self._file(descriptor).close()

    def read(self, descriptor: int, size: int) -> bytes:
        return self._file(descriptor).read(size) or b""

    def write(self, descriptor: int, data: bytes) -> int:
        return len(data) if descriptor in (1, 2) else self._file(descriptor).write(data)

    def lseek(self, descriptor: int, offset: int, whence: int) -> int:
        return self._file(descriptor).seek(offset, whence)

    def fsync(self, descriptor: int) -> None:
        self._file(descriptor)

    def fstat(self, descriptor: int) -> os.stat_result:
        return self._file(descriptor).status()

    def stat(self, path: Any, **_: object) -> os.stat_result:
        return self.fstat(path) if isinstance(path, int) else _status(self._find(path))

    def access(self, path: Any, mode: int, **_: object) -> bool:
        return posixpath.exists(path)

    def readlink(self, path: Any, **_: object) -> str:
        self._find(path)
        raise _error(errno.EINVAL, path)

    def getcwd(self) -> str:
        return self._here

    def chdir(self, path: Any) -> None:
        sys.audit("os.chdir", path)
        self._find(path, dict)
        self._here = posixpath.normpath(posixpath.join(self._here, os.fsdecode(path)))

    def listdir(self, path: Any = ".") -> list[str]:
        sys.audit("os.listdir", path)
        return list(self._find(path or ".", dict))

    def scandir(self, path: Any = ".") -> Listing:
        sys.audit("os.scandir", path)
        entries = self._find(path or ".", dict).items()
        return Listing([Entry(os.fsdecode(path or "."), name, entry) for name, entry in entries])

    def mkdir(self, path: Any, mode: int = 0, **_: object) -> None:
        sys.audit("os.mkdir", path, mode, -1)
        folder, name = self._place(path)
        if name in folder:
            raise _error(errno.EEXIST, path)
        self.charge(0, 1)
        folder[name] = {}

    def remove(self, path: Any, **_: object) -> None:
        sys.audit("os.remove", path, -1)
        self._drop(path, bytearray)

    def rmdir(self, path: Any, **_: object) -> None:
        sys.audit("os.rmdir", path, -1)
        self._drop(path, dict)

    def _drop(self, path: Any, kind: type) -> None:
        entry = self._find(path, kind)
        if isinstance(entry, dict) and entry:
            raise _error(errno.ENOTEMPTY, path)
        self.charge(-len(entry), -1)
        folder, name = self._place(path)
        del folder[name]

    def rename(self, source: Any, target: Any, **_: object) -> None:
        sys.audit("os.rename", source, target, -1, -1)
        entry = self._find(source)
        (old_folder, old_name), (folder, name) = self._place(source), self._place(target)
        if folder.get(name, entry) is not entry:
            self._drop(target, type(entry))
        folder[name] = old_folder.pop(old_name)

    def chmod(self, path: Any, mode: int, **_: object) -> None:
        sys.audit("os.chmod", path, mode, -1)
        self._find(path)

    def utime(self, path: Any, *_: object, **__: object) -> None:
        sys.audit("os.utime", path, None, None, -1)
        self._find(path)
