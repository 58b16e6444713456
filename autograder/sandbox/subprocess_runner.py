"""Starts a worker process, enforces the limits on it, and restarts it after a kill."""

import marshal
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from autograder.assignment.course import Limits
from autograder.common.errors import GraderFault
from autograder.sandbox.limited_runner import ON_IMPORT, LimitedRunner, Skipped
from autograder.sandbox.meter import MEGABYTE, POLL_SECONDS, Meter, has_ended
from autograder.sandbox.process import Process, start_process
from autograder.sandbox.replies import MALFORMED, Progress, read_message
from autograder.sandbox.runner import Cause, Request, Stopped, fill_scratch_folder
from autograder.sandbox.worker.serve import OUT_OF_MEMORY
from autograder.source.program import Program

_LONGEST_REPLY = 8 * MEGABYTE
_START_SECONDS = 120
_KILLED = -9


class SubprocessRunner(LimitedRunner):
    def __init__(self, limits: Limits, skipped: Skipped | None = None) -> None:
        super().__init__(limits, skipped)
        self._process: Process | None = None
        self._scratch = Path()
        self._unread = bytearray()

    def close(self) -> None:
        self._end_worker()

    def _end_worker(self) -> int:
        process, self._process, self._loaded, self._probes = self._process, None, {}, {}
        if process is None:
            return 0
        try:
            return process.end()
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _run_once(self, request: Request) -> list[Any]:
        process = self._process or self._start(request.program)
        _send(process, self._message(request))
        progress = Progress()
        try:
            results = self._wait(process, progress, request)
        except BaseException:
            self.close()
            raise
        return self._checked(results, request, progress)

    def _start(self, program: Program) -> Process:
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="cardlab-"))
            fill_scratch_folder(self._scratch, program)
        except OSError as error:
            raise GraderFault(f"a scratch folder could not be made: {error}") from None
        try:
            process = self._process = start_process()
        except GraderFault:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise
        try:
            self.incidents.protections = _set_up(process, self._scratch, self._limits)
        except GraderFault:
            self.close()
            raise
        self._unread.clear()
        return process

    def _wait(self, process: Process, progress: Progress, request: Request) -> Any:
        meter: Meter | None = None
        next_poll = time.monotonic() + POLL_SECONDS * 5
        cause: Cause | None = None
        while cause is None:
            data = process.receive(POLL_SECONDS)
            if data == b"":
                cause = self._cause_of_exit(process)
                break
            try:
                for message in self._messages(data or b""):
                    if message.get("number") == self.requests:
                        self._spent[request.part] += meter.spent if meter else 0
                        return message["reply"]
                    self._note(message, progress)
                    if progress.is_endless:
                        cause = "cpu"
                        break
                    if meter and "at" in message:
                        meter.note(progress)
            except MALFORMED:
                cause = "garbled"
                self.incidents.refused["write to the grader's own channel"] = None
            if cause is None and time.monotonic() >= next_poll:
                next_poll = time.monotonic() + POLL_SECONDS
                meter = meter or Meter(process.pid, self._scratch, self._limits, request.allowance)
                too_loud = progress.printed > self._limits.output_mb * request.allowance * MEGABYTE
                cause = "output" if too_loud else meter.exceeded()
        account = ON_IMPORT if progress.importing else request.part
        self._spent[account] += meter.spent if meter else 0
        # Not "memory": with a limit on its rounds, the same loop would next be called too slow.
        if cause in ("cpu", "waiting", "output"):
            self._has_hung.add(account)
        raise Stopped(cause, progress)

    def _cause_of_exit(self, process: Process) -> Cause:
        # Student code cannot send signals, so a worker that is already killed was killed by
        # the system or by a person.
        is_dead = has_ended(process.pid)
        code = self._end_worker()
        if code == _KILLED and is_dead:
            raise GraderFault("the worker was killed from outside")
        return "memory" if code == OUT_OF_MEMORY else "exit"

    def _messages(self, data: bytes) -> list[dict[str, Any]]:
        self._unread += data
        if len(self._unread) > _LONGEST_REPLY:
            raise ValueError("too long")
        if b"\n" not in data:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        return [read_message(line) for line in lines]


def kernel_protections(limits: Limits) -> list[str]:
    """Those that a worker gets on this machine. It starts one, which runs no student code."""
    with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
        process = start_process()
        try:
            return _set_up(process, Path(scratch), limits)
        finally:
            process.end()


def _set_up(process: Process, scratch: Path, limits: Limits) -> list[str]:
    setup = {
        "scratch": str(scratch),
        "memory": int(limits.memory_mb * MEGABYTE),
        "file_size": int(limits.file_mb * MEGABYTE),
        "longest_sleep": limits.wait_seconds,
    }
    _send(process, setup)
    # No student code has run yet, so anything but a greeting is our fault.
    if not (greeting := process.receive(_START_SECONDS)):
        raise GraderFault("a worker did not start")
    return list(read_message(greeting)["reply"])


def _send(process: Process, request: Any) -> None:
    data = marshal.dumps(request)
    process.send(len(data).to_bytes(4, "big") + data)
