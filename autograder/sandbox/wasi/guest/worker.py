"""The guest's worker. It answers requests as worker/serve.py does, with no threads or files."""

import gc
import json
import marshal
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn

from autograder.sandbox.wasi.guest.files import SCRATCH, Disk
from autograder.sandbox.wasi.guest.library import Library
from autograder.sandbox.worker import guard
from autograder.sandbox.worker.console import Console
from autograder.sandbox.worker.lab import Lab
from autograder.sandbox.worker.loader import Loader, place_of, student_frames

_JUMPS_FOR_A_REPORT = 5000
_NATIVE_BLOCK = 48  # The bytes that an instance of a class takes natively, at least.
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class _Lock:
    """With no other thread, to wait for a lock is to wait for ever. The real one would crash."""

    when_stuck: Callable[[], None]

    def __init__(self) -> None:
        self._is_locked = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        was_free, self._is_locked = not self._is_locked, True
        if not was_free and blocking and timeout < 0:
            _Lock.when_stuck()
        return was_free

    def release(self, *_: object) -> None:
        self._is_locked = False

    def locked(self) -> bool:
        return self._is_locked

    __enter__, __exit__ = acquire, release


class Worker:
    def __init__(self, disk: Disk, library: Library, send_line: Callable[[str], None]) -> None:
        self._disk, self._library, self._send_line = disk, library, send_line
        self._console = Console()
        self._lab = Lab(self._console, self._send)
        self._frames: list[FrameType] = []
        self._jumps = 0

    def _send(self, **message: Any) -> None:
        self._send_line(_as_json(message))

    def start(self, setup: dict[str, Any]) -> str:
        for name in setup["folders"]:
            Path(name).mkdir()
        for name, data in setup["files"].items():
            with suppress(OSError, ValueError):  # There cannot be a file of that name.
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(data)
        os.environ.clear()
        os.environ["TMPDIR"] = SCRATCH
        self._disk.limit(setup["file_size"], setup["most_files"], lambda: self._stop("files"))
        self._library.on_import = lambda has_begun: self._send(library=has_begun)
        self._console.take_over(setup["longest_sleep"])
        self._console.screen.when_full = lambda: self._stop("output")
        _audit_what_is_missing()
        _Lock.when_stuck = lambda: self._stop("waiting")
        vars(threading)["Lock"] = vars(threading)["_allocate_lock"] = _Lock
        guard.install(SCRATCH, self._send, allow_ctypes=False)
        self._most_blocks = sys.getallocatedblocks() + setup["memory"] // _NATIVE_BLOCK
        gc.set_threshold(200_000)
        gc.callbacks.append(self._count_objects)
        return ""

    def answer(self, request: Any) -> str:
        if "program" in request:
            for name, (compiled, left_out) in request["program"].items():
                statements = marshal.loads(compiled)
                request["program"][name] = statements and [
                    each for each in statements if each[0] not in left_out
                ]
        for name in ("code", "helpers"):
            if name in request:
                request[name] = marshal.loads(request[name])
        self._console.screen.most = request["most_output"]
        if request["reports"]:
            self._report_as_it_runs()
        results = self._lab.answer(request)
        try:
            return _as_json({"reply": results})
        except TypeError as error:
            fault = NameError(f"a probe's result is not plain data: {error}")
            return _as_json({"reply": [self._lab.raised(fault)]})

    def _stop(self, cause: str) -> None:
        """The engine ends this instance when it reads this."""
        self._send(stop=cause, **self._progress(student_frames(sys._getframe())))

    def _count_objects(self, phase: str, _: object) -> None:
        """Stop an endless chain of objects before the memory is full. Python would then free the
        chain, which would overflow the engine's stack."""
        if phase == "start" and sys.getallocatedblocks() > self._most_blocks:
            self._stop("memory")

    def _progress(self, frames: list[FrameType]) -> dict[str, Any]:
        places = [place_of(frame) for frame in frames[-5:]]
        return {"at": places, "still": False, "cpu": 0, **self._lab.progress()}

    def _report_as_it_runs(self) -> None:
        """An instance that has run out of fuel cannot be asked where it was. So the request is
        made again with this on, which is too slow to be on always."""
        monitoring: Any = vars(sys)["monitoring"]
        last_case = [(-1, "")]

        def on_call(code: CodeType, *_: object) -> Any:
            if not code.co_filename.startswith(Loader.folder):
                return monitoring.DISABLE
            now = self._lab.progress()["case"], self._lab.doing
            if now != last_case[0]:
                last_case[0] = now
                self._send(**self._progress([]))
            return on_jump(code)

        def on_jump(code: CodeType, *_: object) -> Any:
            if not code.co_filename.startswith(Loader.folder):
                return monitoring.DISABLE
            self._jumps += 1
            if self._jumps % _JUMPS_FOR_A_REPORT == 0:
                now = student_frames(sys._getframe(1))
                stuck = [new for new, old in zip(now, self._frames, strict=False) if new is old]
                self._frames = now
                self._send(**self._progress(stuck or now))
            return None

        tool, events = monitoring.PROFILER_ID, monitoring.events
        monitoring.use_tool_id(tool, "cardlab")
        monitoring.register_callback(tool, events.PY_START, on_call)
        monitoring.register_callback(tool, events.JUMP, on_jump)
        monitoring.set_events(tool, events.PY_START | events.JUMP)


def _audit_what_is_missing() -> None:
    """WASI has none of these. To try one is still an attempt that staff should hear of."""

    def auditing(event: str) -> Callable[..., NoReturn]:
        def attempt(*arguments: object, **_: object) -> NoReturn:
            sys.audit(event, *arguments)
            raise PermissionError(event)

        return attempt

    for name in ("fork", "forkpty", "kill", "killpg", "link", "symlink", "posix_spawn"):
        vars(os)[name] = auditing(f"os.{name}")
    vars(os)["register_at_fork"] = lambda **_: None  # The library expects it beside fork.
    vars(os)["execv"] = vars(os)["execve"] = auditing("os.exec")
    type.__setattr__(subprocess.Popen, "__init__", auditing("subprocess.Popen"))
