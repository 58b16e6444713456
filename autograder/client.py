"""Runs probes on one program: starts workers, enforces the limits, and replaces the fallen."""

import marshal
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

from autograder.course import Limits
from autograder.errors import GraderFault
from autograder.meter import MEGABYTE, POLL_SECONDS, Meter
from autograder.parts import HOME_OF
from autograder.process import Process, start_process
from autograder.program import Place, Program
from autograder.replies import MALFORMED, Progress, Raised, place, read_message
from autograder.resources import CARDS

_LONGEST_REPLY = 8 * MEGABYTE
_START_SECONDS = 120
_KILLED = -9


class Stopped(Exception):
    """A request ended without an answer. `cause` is a limit's name, "exit" or "garbled"."""

    def __init__(self, cause: str, progress: Progress) -> None:
        self.cause, self.progress = cause, progress


@dataclass
class Record:
    """What has happened to one submission, over all its workers."""

    spent_seconds: float = 0
    has_hung: bool = False
    out_of_time: bool = False
    protections: list[str] | None = None
    refused: dict[str, None] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)  # For staff to settle.
    skipped: dict[tuple[Place, str], Stopped] = field(default_factory=dict)


class Client:
    def __init__(self, program: Program, limits: Limits, record: Record | None = None) -> None:
        self.program, self.limits, self.record = program, limits, record or Record()
        self.left_out: dict[Place, Raised | Stopped] = {}
        self.memory: dict[Any, Any] = {}  # For Student.recall().
        self._process: Process | None = None
        self._loaded: Program | None = None
        self._scratch = Path()
        self._unread = bytearray()
        self._number = 0
        self._siblings: list[Client] = []

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        for client in (self, *self._siblings):
            client.close()

    def sibling(self, replacements: dict[str, str]) -> "Client":
        """A client for this program with some modules replaced. It shares this one's record of
        time and trouble, but never a worker, and is closed with this one at the latest."""
        program = self.program.with_modules(replacements)
        self._siblings.append(Client(program, self.limits, self.record))
        return self._siblings[-1]

    def run(
        self,
        part: str,
        probe: Sequence[CodeType],
        cases: Sequence[Sequence[Any]],
        allowance: float = 1,
        program: Program | None = None,
    ) -> list[Any]:
        """Return a result for each case, or for fewer if the last is an exception."""
        program = program or self.program
        while True:
            if self.record.spent_seconds > self.limits.submission_seconds:
                self.record.out_of_time = True
                raise Stopped("submission", Progress())
            try:
                return self._run(part, probe, cases, allowance, program)
            except Stopped as stopped:
                # A statement that hangs or exits at import is paid for once, then left out.
                statement = stopped.progress.importing
                if statement is None or statement in self.left_out:
                    raise
                self.left_out[statement] = stopped
                self.record.skipped[statement, program.sources.get(statement[0], "")] = stopped

    def close(self) -> int:
        process, self._process, self._loaded = self._process, None, None
        if process is None:
            return 0
        try:
            return process.end()
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _run(
        self,
        part: str,
        probe: Sequence[CodeType],
        cases: Sequence[Sequence[Any]],
        allowance: float,
        program: Program,
    ) -> list[Any]:
        process = self._process or self._start()
        self._number += 1
        request = {"number": self._number, "part": part, "probe": probe, "cases": cases}
        if self._loaded is not program:
            request |= {"program": self._runnable(program), "homes": HOME_OF}
            self._loaded = program
        _send(process, request)
        progress = Progress()
        try:
            results = self._wait(process, progress, allowance)
        except BaseException:
            self.close()
            raise
        last = results[-1] if isinstance(results, list) and results else None
        is_whole = isinstance(results, list) and len(results) == len(cases)
        if not is_whole and not isinstance(last, Raised):
            self.close()
            raise Stopped("garbled", progress)
        if isinstance(last, Raised) and last.is_a("MemoryError"):
            self.close()  # Whatever filled its memory may still be there.
        return list(results)

    def _runnable(self, program: Program) -> dict[str, Any]:
        compiled = dict(program.compiled)
        for (module, line), source in self.record.skipped:
            if program.sources.get(module) == source:
                compiled[module] = [s for s in compiled[module] or () if s[0] != line]
        return compiled

    def _start(self) -> Process:
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="cardlab-"))
            furnish_scratch(self._scratch)
        except OSError as error:
            raise GraderFault(f"a scratch folder could not be made: {error}") from None
        try:
            process = self._process = start_process()
        except GraderFault:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise
        setup = {
            "scratch": str(self._scratch),
            "memory": int(self.limits.memory_mb * MEGABYTE),
            "file_size": int(self.limits.file_mb * MEGABYTE),
            "longest_sleep": self.limits.wait_seconds,
        }
        _send(process, setup)
        # No student code has run yet, so anything but a greeting is our fault.
        greeting = process.receive(_START_SECONDS)
        if not greeting:
            self.close()
            raise GraderFault("a worker did not start")
        self.record.protections = read_message(greeting)["reply"]
        self._unread.clear()
        return process

    def _wait(self, process: Process, progress: Progress, allowance: float) -> Any:
        meter: Meter | None = None
        next_poll = time.monotonic() + POLL_SECONDS * (1 if self.record.has_hung else 5)
        cause = None
        while cause is None:
            data = process.receive(POLL_SECONDS)
            if data == b"":
                cause = self._cause_of_exit()
                break
            try:
                for message in self._messages(data or b""):
                    if message.get("number") == self._number:
                        self.record.spent_seconds += meter.spent if meter else 0
                        return message["reply"]
                    self._note(message, progress)
                    if meter and message.get("moved"):
                        meter.note_move()
            except MALFORMED:
                cause = "garbled"
                self.record.refused["write to the grader's own channel"] = None
            if cause is None and time.monotonic() >= next_poll:
                next_poll = time.monotonic() + POLL_SECONDS
                meter = meter or Meter(
                    process.pid, self._scratch, self.limits, allowance, self.record.has_hung
                )
                too_loud = progress.printed > self.limits.output_mb * allowance * MEGABYTE
                cause = "output" if too_loud else meter.exceeded()
        if meter:
            self.record.spent_seconds += meter.spent + 2 * POLL_SECONDS
        self.record.has_hung |= cause in ("cpu", "waiting", "output")
        raise Stopped(cause, progress)

    def _cause_of_exit(self) -> str:
        import psutil

        # Student code cannot send signals, so a worker that is already killed was killed by
        # the system or by a person.
        process = self._process
        try:
            is_dead = process is not None and _has_ended(psutil.Process(process.pid))
        except psutil.Error:
            is_dead = True
        if self.close() == _KILLED and is_dead:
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
            if len(self.record.refused) < 10:
                self.record.refused[str(message["refused"])[:250]] = None
        elif "left_out" in message:
            if len(self.left_out) < 50 and isinstance(message["because"], Raised):
                self.left_out[place(message["left_out"])] = message["because"]
        else:
            progress.update(message)


def furnish_scratch(folder: Path) -> None:
    """Make it look like a student's folder, for code that finds cards.txt through __file__."""
    (folder / "blackjack").mkdir()
    shutil.copyfile(CARDS, folder / CARDS.name)


def _has_ended(process: Any) -> bool:
    """Its channel closes a moment before a dying process is seen to be dead."""
    for _ in range(25):
        if process.status() == "zombie":
            return True
        time.sleep(0.002)
    return False


def _send(process: Process, request: dict[str, Any]) -> None:
    data = marshal.dumps(request)
    process.send(len(data).to_bytes(4, "big") + data)
