"""A warm interpreter that forks one worker on request. It never sees a submission itself."""

import gc
import os
import signal
import socket
from contextlib import suppress
from importlib import import_module

from . import confine, serve

# Imported once here, not once for each submission.
_COMMON_IMPORTS = (
    "copy", "dataclasses", "difflib", "encodings.cp1252", "encodings.utf_8_sig", "itertools",
    "pathlib", "unicodedata",
)  # fmt: skip


def main() -> None:
    """Answer "start" (with a socket) by a process id, and a process id by its exit code."""
    for name in _COMMON_IMPORTS:
        import_module(name)
    confine.prepare()
    # Collecting these objects in a worker would copy every page that they lie on.
    gc.freeze()
    gc.set_threshold(200_000)
    control = socket.socket(fileno=os.dup(0))
    running: set[int] = set()
    try:
        while True:
            request, channels, _, _ = socket.recv_fds(control, 32, 1)
            if not request:
                break
            if channels:
                answer = _fork_worker(control, channels[0])
                running.add(answer)
            else:
                running.remove(int(request))
                answer = _end(int(request))
            control.sendall(b"%d" % answer)
    finally:
        for pid in running:
            _end(pid)


def _fork_worker(control: socket.socket, channel: int) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            os.setsid()
            serve.serve(channel, channel)
        finally:
            os._exit(0)
    os.close(channel)
    return pid


def _end(pid: int) -> int:
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
