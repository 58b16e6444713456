"""Runs student code in this process, with limits that a regular signal enforces.

In a browser there are no processes. The page's Web Worker sends SIGINT every few milliseconds, and
ends this whole Python if even that gets no answer. Nothing is confined in one's own tab.
"""

import json
import marshal
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from autograder.assignment.course import Limits
from autograder.sandbox import browser_settings
from autograder.sandbox.limited_runner import ON_IMPORT, LimitedRunner, Skipped
from autograder.sandbox.meter import MEGABYTE
from autograder.sandbox.replies import Progress, Raised, read_message
from autograder.sandbox.runner import Cause, Request, Stopped, fill_scratch_folder
from autograder.sandbox.worker.console import Console
from autograder.sandbox.worker.lab import Lab
from autograder.sandbox.worker.loader import is_student_code, place_of, student_frames
from autograder.sandbox.worker.testing import FOLDER
from autograder.source.program import Place, Program
from autograder.source.queries import enclosing_loop

_SLOWER = 4  # Than a native Python: WebAssembly on a tablet, by the clock.
_IMPATIENT_SHARE = 0.1
# Recursion through a property or a special method fills the browser's stack, which ends Python,
# long before the usual limit. That limit is tried first, as plain recursion is allowed all of it.
_SHALLOW_LEVELS = 200


class Halt(BaseException):
    """Raised in the student's code, to stop it."""


class _Worker:
    """All runners share the one set of modules, so they take turns."""

    def __init__(self) -> None:
        self.console, self.scratch = Console(), Path(tempfile.gettempdir(), "scratch")
        self.owner: BrowserRunner | None = None
        self.note: Callable[..., None] = lambda **_: None
        streams = sys.stdout, sys.stderr
        self.console.take_over(Limits.wait_seconds)
        self.streams, (sys.stdout, sys.stderr) = (sys.stdout, sys.stderr), streams
        self.lab = Lab(self.console, lambda **message: self.note(**message))


_worker = cache(_Worker)


class BrowserRunner(LimitedRunner):
    def __init__(self, limits: Limits, skipped: Skipped | None = None) -> None:
        super().__init__(limits, skipped)
        self.last_results: list[Any] = []  # Of a request that was stopped, too.
        self._filled_memory: set[Place] = set()  # The loops that have done so.

    def close(self) -> None:
        self._loaded, self._probes = {}, {}

    def _run_once(self, request: Request) -> list[Any]:
        worker, progress = _worker(), Progress()
        if worker.owner is not self or not self._loaded:
            self.close()
            worker.owner = self
            shutil.rmtree(worker.scratch, ignore_errors=True)
            worker.scratch.mkdir()
            fill_scratch_folder(worker.scratch, request.program)
        watch = _Watch(self._limits, request.allowance, progress, worker.lab)
        # A tried edit changes no mark here, and a loop that filled the memory would do so again.
        watch.is_impatient = request.program.is_trial or (
            bool(self._filled_memory) and self._may_hang(request)
        )

        def note(**message: object) -> None:
            if watch.cause is None:  # After a halt, it only tells of the halt.
                self._note(_as_sent(message), progress)
                if progress.is_endless:
                    watch.cause = "cpu"

        worker.note = note
        # The code may change what it is given, and these are the checks' own tables.
        message = self._message(request)
        message["cases"] = marshal.loads(marshal.dumps(request.cases))  # type: ignore[arg-type]
        before = sys.stdout, sys.stderr, sys.getrecursionlimit()
        sys.stdout, sys.stderr = worker.streams
        os.chdir(worker.scratch)
        signal.signal(signal.SIGINT, watch.look)
        if browser_settings.is_shallow or request.program.is_trial:  # An edit may recurse too.
            sys.setrecursionlimit(len(_outwards(sys._getframe())) + _SHALLOW_LEVELS)
        try:
            results = worker.lab.answer(message)
        finally:
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.settrace(None)
            sys.stdout, sys.stderr = before[:2]
            sys.setrecursionlimit(before[2])
            os.chdir("/")
        self.last_results = _as_sent({"reply": results})["reply"]
        account = ON_IMPORT if progress.importing else request.part
        self._spent[account] += (time.monotonic() - watch.began) / _SLOWER
        if watch.cause:
            self._has_hung.add(account)
            self.close()
            loop = _loop_at(request.program, progress)
            if loop and watch.cause == "memory":
                self._filled_memory.add(loop)
            # WebAssembly never gives memory back, so that loop gets no time to fill it again.
            is_cut_short = self._may_hang(request) and loop in self._filled_memory
            raise Stopped("memory" if is_cut_short else watch.cause, progress)
        if (
            results
            and isinstance(last := self.last_results[-1], Raised)
            and last.is_a("MemoryError")
        ):
            self.close()
        return self.last_results


def _loop_at(program: Program, progress: Progress) -> Place | None:
    at = program.own_place(progress.places)
    loop = enclosing_loop(program.sources[at[0]], at[1]) if at else None
    return (at[0], loop.lineno) if at and loop else at


def _as_sent(message: dict[str, Any]) -> dict[str, Any]:
    return read_message(json.dumps(message).encode())


class _Watch:
    """Looks at one request, each time that the signal comes."""

    def __init__(self, limits: Limits, allowance: float, progress: Progress, lab: Lab) -> None:
        self._limits, self._allowance, self._progress, self._lab = limits, allowance, progress, lab
        self.began = self._moved_at = time.monotonic()
        self._memory, self._frames = browser_settings.memory_in_use(), list[FrameType]()
        self.cause: Cause | None = None
        self.is_impatient = False

    def look(self, _: int, frame: FrameType | None) -> None:
        frames = student_frames(frame)
        if self.cause is None:
            self.cause = self._exceeded(frames)
        inside = frames or [each for each in _outwards(frame) if FOLDER in each.f_code.co_filename]
        if self.cause and inside:
            # If the code catches this, its next line raises it again.
            for each in inside:
                each.f_trace = _halt
            sys.settrace(lambda new, *_: _halt if is_student_code(new) else None)
            raise Halt

    def _exceeded(self, frames: list[FrameType]) -> Cause | None:
        now, limits, progress = time.monotonic(), self._limits, self._progress
        stuck = [new for new, old in zip(frames, self._frames, strict=False) if new is old]
        self._frames, self._moved_at = frames, self._moved_at if stuck else now
        seen = self._lab.progress()
        progress.places = [place_of(frame) for frame in (stuck or frames)[-5:]]
        progress.case, progress.doing = seen["case"], seen["doing"]
        progress.printed, progress.asked = seen["printed"], seen["asked"]
        if browser_settings.memory_in_use() - self._memory > limits.memory_mb * MEGABYTE:
            return "memory"
        if progress.printed > limits.output_mb * self._allowance * MEGABYTE:
            return "output"
        seconds = limits.cpu_seconds * self._allowance
        is_stuck = self.is_impatient and now - self._moved_at > seconds * _IMPATIENT_SHARE
        return "cpu" if is_stuck or now - self.began > seconds * _SLOWER else None


def _halt(_: FrameType, event: str, __: object) -> Any:
    if event == "line":
        raise Halt
    return _halt


def _outwards(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames
