"""Starts a worker process, enforces the limits on it, and restarts it after a kill."""

import marshal
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from autograder.assignment.course import Limits
from autograder.common.errors import GraderFault
from autograder.sandbox.meter import MEGABYTE, POLL_SECONDS, Meter, has_ended
from autograder.sandbox.probes import Probe
from autograder.sandbox.process import Process, start_process
from autograder.sandbox.replies import MALFORMED, Progress, Raised, place, read_message
from autograder.sandbox.runner import Cause, Request, Runner, Stopped, fill_scratch_folder
from autograder.source.program import Compiled, Place, Program

_LONGEST_REPLY = 8 * MEGABYTE
_START_SECONDS = 120
_KILLED = -9


_ON_IMPORT = "(on import)"  # Time spent there is counted apart from any part's.
Skipped = set[tuple[Place, str]]  # Top-level statements that hang or exit, with their sources.


class SubprocessRunner(Runner):
    """Time is counted for each part on its own, so that no part's mark depends on another's."""

    def __init__(self, limits: Limits, skipped: Skipped | None = None) -> None:
        super().__init__()
        self._limits, self._skipped = limits, set() if skipped is None else skipped
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._has_hung: set[str] = set()
        self._process: Process | None = None
        self._loaded: Compiled = {}  # What the worker holds.
        self._probes: dict[Probe[Any], int] = {}  # Those that the worker holds, numbered.
        self._scratch = Path()
        self._unread = bytearray()
        self._number = 0

    def isolated(self) -> Runner:
        return SubprocessRunner(self._limits, self._skipped)

    def run(self, request: Request) -> list[Any]:
        while True:
            if (
                max(self._spent[request.part], self._spent[_ON_IMPORT])
                > self._limits.submission_seconds
            ):
                self.incidents.out_of_time.add(request.part)
                raise Stopped("submission", Progress())
            try:
                return self._run_once(request)
            except Stopped as stopped:
                # A statement that hangs or exits at import is paid for once, then left out.
                statement = stopped.progress.importing
                if statement is None or statement in self.incidents.left_out:
                    raise
                self.incidents.left_out[statement] = stopped
                self._skipped.add((statement, request.program.sources.get(statement[0], "")))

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
        self._number += 1
        message = request.message() | {"number": self._number}
        if self._loaded is not request.program.compiled:
            modules = self._runnable(request.program)
            same = [n for n in modules if n in self._loaded and self._loaded[n] is modules[n]]
            news = {name: code for name, code in modules.items() if name not in same}
            message |= {"program": news, "unchanged": same, "homes": request.program.homes}
            self._loaded = request.program.compiled
        if request.probe not in self._probes:
            message["code"] = request.probe.code
            self._probes[request.probe] = self._number
        _send(process, message | {"probe": self._probes[request.probe]})
        progress = Progress()
        try:
            results = self._wait(process, progress, request)
        except BaseException:
            self.close()
            raise
        last = results[-1] if isinstance(results, list) and results else None
        is_whole = isinstance(results, list) and len(results) == len(request.cases)
        if not is_whole and not isinstance(last, Raised):
            self.close()
            raise Stopped("garbled", progress)
        if isinstance(last, Raised) and last.is_a("MemoryError"):
            self.close()  # Whatever filled its memory may still be there.
        return list(results)

    def _runnable(self, program: Program) -> Compiled:
        compiled = dict(program.compiled)
        for (module, line), source in self._skipped:
            if program.sources.get(module) == source:
                compiled[module] = [s for s in compiled[module] or () if s[0] != line]
        return compiled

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
        setup = {
            "scratch": str(self._scratch),
            "memory": int(self._limits.memory_mb * MEGABYTE),
            "file_size": int(self._limits.file_mb * MEGABYTE),
            "longest_sleep": self._limits.wait_seconds,
        }
        _send(process, setup)
        # No student code has run yet, so anything but a greeting is our fault.
        greeting = process.receive(_START_SECONDS)
        if not greeting:
            self.close()
            raise GraderFault("a worker did not start")
        self.incidents.protections = read_message(greeting)["reply"]
        self._unread.clear()
        return process

    def _wait(self, process: Process, progress: Progress, request: Request) -> Any:
        # A hang in an earlier part is likely to recur here, and `grade` will try again without it.
        needed = [request.part, *request.program.rests_on(request.part)] if self._has_hung else []
        has_hung = not self._has_hung.isdisjoint(needed)
        has_hung |= request.program.counts_rounds
        meter: Meter | None = None
        next_poll = time.monotonic() + POLL_SECONDS * (1 if has_hung else 5)
        cause: Cause | None = None
        while cause is None:
            data = process.receive(POLL_SECONDS)
            if data == b"":
                cause = self._cause_of_exit(process)
                break
            try:
                for message in self._messages(data or b""):
                    if message.get("number") == self._number:
                        self._spent[request.part] += meter.spent if meter else 0
                        return message["reply"]
                    self._note(message, progress)
                    if meter and "at" in message:
                        meter.note(progress)
            except MALFORMED:
                cause = "garbled"
                self.incidents.refused["write to the grader's own channel"] = None
            if cause is None and time.monotonic() >= next_poll:
                next_poll = time.monotonic() + POLL_SECONDS
                meter = meter or Meter(process.pid, self._scratch, self._limits, request.allowance)
                too_loud = progress.printed > self._limits.output_mb * request.allowance * MEGABYTE
                is_impatient = _ON_IMPORT in self._has_hung if progress.importing else has_hung
                cause = "output" if too_loud else meter.exceeded(is_impatient)
        account = _ON_IMPORT if progress.importing else request.part
        self._spent[account] += meter.spent + 2 * POLL_SECONDS if meter else 0
        if cause in ("cpu", "waiting", "output", "memory"):
            self._has_hung.add(account)
        raise Stopped(cause, progress)

    def _cause_of_exit(self, process: Process) -> Cause:
        # Student code cannot send signals, so a worker that is already killed was killed by
        # the system or by a person.
        is_dead = has_ended(process.pid)
        if self._end_worker() == _KILLED and is_dead:
            raise GraderFault("the worker was killed from outside")
        return "exit"

    def _messages(self, data: bytes) -> list[dict[str, Any]]:
        self._unread += data
        if len(self._unread) > _LONGEST_REPLY:
            raise ValueError("too long")
        if b"\n" not in data:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        return [read_message(line) for line in lines]

    def _note(self, message: dict[str, Any], progress: Progress) -> None:
        if "refused" in message:
            if len(self.incidents.refused) < 10:
                self.incidents.refused[str(message["refused"])[:250]] = None
        elif "left_out" in message:
            if len(self.incidents.left_out) < 50 and isinstance(message["because"], Raised):
                self.incidents.left_out[place(message["left_out"])] = message["because"]
        else:
            progress.update(message)


def _send(process: Process, request: dict[str, Any]) -> None:
    data = marshal.dumps(request)
    process.send(len(data).to_bytes(4, "big") + data)
