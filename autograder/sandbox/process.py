"""Starting a worker process, talking to it and ending it, by either of two routes.

On Linux a warm fork server makes confined workers in a few milliseconds. The portable route
needs no fork, `resource` or POSIX signal; CARDLAB_PORTABLE=1 forces it.
"""

import atexit
import os
import queue
import select
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol

from autograder.common.errors import GraderFault

_CHUNK = 1 << 16
_SEND_SECONDS = 60


class Process(Protocol):
    pid: int

    def send(self, data: bytes) -> None: ...

    def receive(self, timeout: float) -> bytes | None:
        """Some output; None if there is none yet; empty once the process has ended."""

    def end(self) -> int:
        """Kill it and anything that it started, and return its exit code."""


def is_portable() -> bool:
    return sys.platform != "linux" or os.environ.get("CARDLAB_PORTABLE", "0") != "0"


def usable_cores() -> int:
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(cores) or os.cpu_count() or 1


def start_process() -> Process:
    try:
        return _Spawned() if is_portable() else _Forked()
    except OSError as error:
        raise GraderFault(f"a worker could not be started: {error}") from None


def _interpreter(role: str, **options: Any) -> "subprocess.Popen[bytes]":
    kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")  # Python needs them to start.
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    # A fixed hash seed keeps set order, and so marks, the same from run to run.
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1"}
    # On Windows a virtual environment's python.exe is a launcher, which we could not measure.
    python = getattr(sys, "_base_executable", sys.executable)
    command = [python, "-S", "-s", str(Path(__file__).parent / "worker" / "boot.py"), role]
    # In a group of its own, so that Ctrl-C reaches only us and is not taken for a crash.
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    options |= {"creationflags": group} if group else {"start_new_session": True}
    return subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, **options)


class _ForkServer:
    current: "_ForkServer | None" = None
    lock = threading.Lock()

    def __init__(self) -> None:
        self._owner = os.getpid()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = _interpreter("forkserver", stdin=theirs, stdout=subprocess.DEVNULL)

    @classmethod
    def shared(cls) -> "_ForkServer":
        server = cls.current
        if server is None or server._owner != os.getpid() or server._process.poll() is not None:
            server = cls.current = cls()
        return server

    def ask(self, request: bytes, *channels: int) -> int:
        try:
            socket.send_fds(self._control, [request], channels)
            answer = self._control.recv(32)
        except KeyboardInterrupt:  # The answer would be taken for the next question's.
            self.close()
            raise
        if not answer:
            raise OSError("the fork server has stopped")
        return int(answer)

    def close(self) -> None:
        self._control.close()
        if self._owner == os.getpid():
            self._process.wait()


@atexit.register
def stop_fork_server() -> None:
    if _ForkServer.current is not None:
        _ForkServer.current.close()
        _ForkServer.current = None


class _Forked:
    def __init__(self) -> None:
        self._channel, theirs = socket.socketpair()
        with theirs, _ForkServer.lock:
            self._server = _ForkServer.shared()
            self.pid = self._server.ask(b"start", theirs.fileno())
        timeout = struct.pack("ll", _SEND_SECONDS, 0)  # settimeout() would poll before each call.
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, timeout)
        self._poller = select.poll()
        self._poller.register(self._channel, select.POLLIN)

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # The next receive() finds out what became of it.
            self._channel.sendall(data)

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._channel.recv(_CHUNK) if self._poller.poll(timeout * 1000) else None
        except OSError:
            return b""

    def end(self) -> int:
        try:
            with _ForkServer.lock:
                return self._server.ask(b"%d" % self.pid)
        except OSError:  # Workers die with their server, as if killed.
            return -9
        finally:
            self._channel.close()


class _Spawned:
    """Pipes cannot be polled on Windows, so a thread serves each."""

    def __init__(self) -> None:
        self._process = _interpreter("serve", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = self._process.pid
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._outgoing: queue.Queue[bytes] = queue.Queue()
        self._ended = threading.Event()
        for job, pipe in ((self._read, self._process.stdout), (self._write, self._process.stdin)):
            threading.Thread(target=job, args=(pipe,), daemon=True).start()

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._incoming.get(timeout=timeout)
        except queue.Empty:
            return None

    def end(self) -> int:
        import psutil

        self._ended.set()
        self._outgoing.put(b"")
        with suppress(psutil.Error):
            for child in psutil.Process(self.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        return self._process.wait()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            data = b"start"
            while data:
                data = os.read(pipe.fileno(), _CHUNK)
                while not self._ended.is_set():
                    with suppress(queue.Full):
                        self._incoming.put(data, timeout=0.1)
                        break

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._outgoing.get():
                pipe.write(data)
                pipe.flush()
