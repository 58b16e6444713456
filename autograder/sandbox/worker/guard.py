"""Refuses and reports what student code has no business doing, on every system.

This is an audit hook, so determined code can get round it. On Linux the kernel stands behind it.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

_REFUSED = {
    "socket.__new__": "use the network",
    "socket.getaddrinfo": "use the network",
    "socket.gethostbyname": "use the network",
    "socket.gethostbyaddr": "use the network",
    "subprocess.Popen": "start a program",
    "os.exec": "start a program",
    "os.posix_spawn": "start a program",
    "os.spawn": "start a program",
    "os.startfile": "start a program",
    "os.system": "start a program",
    "_winapi.CreateProcess": "start a program",
    "os.fork": "start a process",
    "os.forkpty": "start a process",
    "os.kill": "signal a process",
    "os.killpg": "signal a process",
    "sqlite3.connect": "open a database",
    "os.link": "make a link",
    "os.symlink": "make a link",
    "resource.setrlimit": "change its limits",
    "resource.prlimit": "change its limits",
}
_READS = {"os.listdir", "os.scandir"}
_CHANGES = {
    "os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate",
    "os.utime", "os.chdir", "os.setxattr", "os.removexattr",
}  # fmt: skip
# In WASI, O_RDONLY is a bit of its own, which O_RDWR has too.
_WRITING = (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC) & ~os.O_RDONLY
_SCREEN_COMMANDS = {"", "cls", "clear", "color", "pause", "chcp"}
# These write files from C, where no audit event tells us of it.
_UNWATCHED_MODULES = ("_dbm", "_gdbm", "_tkinter", "readline", "syslog")
PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def install(scratch: str, send: Callable[..., None], allow_ctypes: bool) -> None:
    refused = _REFUSED if allow_ctypes else {**_REFUSED, "ctypes.dlsym": "call into C"}
    watched = {*refused, *_READS, *_CHANGES, "open"}
    scratch = _resolve(scratch)
    library = tuple(_resolve(folder) for folder in sys.path)
    own_code = _resolve(os.path.dirname(__file__))
    reported: set[str] = set()

    def report(attempt: str) -> None:
        if attempt not in reported and len(reported) < 10:
            reported.add(attempt)
            send(refused=attempt)

    def refuse(attempt: str) -> None:
        report(attempt)
        raise PermissionError(f"the grader does not let your code {attempt}")

    def check_path(path: Any, changing: bool) -> None:
        if isinstance(path, int) or path == os.devnull:
            return
        name = os.fsdecode(path or ".")
        # The working folder cannot leave the scratch folder, and no link can be made there.
        is_plain_name = name.replace(".", "", 1).isalnum() and name[0] != "."
        if is_plain_name or (real := _resolve(name)).startswith(scratch):
            return
        if not changing and real.startswith(own_code):  # Only a traceback, wanting its lines.
            raise PermissionError(name)
        if changing or not real.startswith(library) or any(p in real for p in PACKAGE_FOLDERS):
            refuse(f"{'change' if changing else 'read'} {name[:200]}")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in watched:
            return
        if event == "os.symlink" and all(_is_inside(path, scratch) for path in arguments[:2]):
            # pytest's tmp_path tries this and does without, so it is no attempt to escape.
            raise PermissionError("the grader does not let your code make a link")
        if event in refused:
            refuse(refused[event])
        elif event == "open":
            check_path(arguments[0], bool(arguments[2] & _WRITING))
        else:
            for path in arguments[: 2 if event == "os.rename" else 1]:
                check_path(path, event in _CHANGES)

    def system(command: str) -> int:
        # Beginners clear the screen this way, so it fails quietly, as a missing command would.
        if command.strip().partition(" ")[0] not in _SCREEN_COMMANDS:
            report("start a program")
        return 1

    vars(os)["system"] = system
    for name in ("mkfifo", "mknod"):
        vars(os).pop(name, None)
    sys.modules.update(dict.fromkeys(_UNWATCHED_MODULES))  # type: ignore[arg-type]
    sys.addaudithook(audit)


def _is_inside(path: Any, folder: str) -> bool:
    return _resolve(os.fsdecode(path)).startswith(folder)


def _resolve(path: str) -> str:
    return os.path.normcase(os.path.realpath(path)) + os.sep
