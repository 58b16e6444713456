"""The worker's main loop: it confines itself, then answers requests until the runner has gone.

Requests are marshalled, which is safe because they come from the grader. Replies are lines of
JSON, which is safe to read whoever wrote them.
"""

import json
import marshal
import os
import sys
import threading
import time
from types import FrameType
from typing import Any

from . import guard
from .console import Console
from .lab import Lab
from .loader import place_of, student_frames

TICK_SECONDS = 0.015  # How often a busy worker reports.
OUT_OF_MEMORY = 71  # The exit code, when there is no memory left even to say so.
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class Channel:
    def __init__(self, reading: int, writing: int) -> None:
        self._requests = os.fdopen(reading, "rb", closefd=False)
        self._replies = os.fdopen(writing, "wb", closefd=False)
        self._lock = threading.RLock()

    def receive(self) -> Any:
        size = int.from_bytes(self._requests.read(4), "big")
        return marshal.loads(self._requests.read(size)) if size else None

    def send(self, **message: Any) -> None:
        line = _as_json(message).encode() + b"\n"
        with self._lock:
            try:
                self._replies.write(line)
                self._replies.flush()
            except OSError:  # The runner is gone, so nobody else will end this process.
                os._exit(0)


def main() -> None:
    serve(os.dup(0), os.dup(1), kernel_limits=False)
    os._exit(0)


def serve(reading: int, writing: int, kernel_limits: bool = True) -> None:
    channel = Channel(reading, writing)
    setup = channel.receive()
    if setup is None:
        return
    null = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(null, standard_stream)
    os.chdir(setup["scratch"])
    os.environ["TMPDIR"] = os.environ["TEMP"] = setup["scratch"]
    sys.dont_write_bytecode = True

    protections = []
    if kernel_limits:
        from . import confine  # Linux only.

        protections = confine.apply(setup["scratch"], setup["memory"], setup["file_size"])
    console = Console()
    console.take_over(setup["longest_sleep"])
    lab = Lab(console, channel.send)
    threading.Thread(target=_report_progress, args=(channel, lab), daemon=True).start()
    guard.install(
        setup["scratch"], channel.send, allow_ctypes={"landlock", "seccomp"} <= {*protections}
    )
    channel.send(reply=protections, number=0)

    try:
        while (request := channel.receive()) is not None:
            _answer(request, channel, lab)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _answer(request: Any, channel: Channel, lab: Lab) -> None:
    results = lab.answer(request)
    try:
        channel.send(reply=results, number=request["number"])
    except TypeError as error:
        fault = lab.raised(NameError(f"a probe's result is not plain data: {error}"))
        channel.send(reply=[fault], number=request["number"])


def _report_progress(channel: Channel, lab: Lab) -> None:
    """Tell the runner where slow code is. The runner alone decides when to stop it."""
    main_thread = threading.main_thread().ident or 0
    before: list[FrameType] = []
    was_at = None
    pause = threading.Event()
    while not pause.wait(TICK_SECONDS):
        if lab.started is None or time.monotonic() - lab.started < TICK_SECONDS:
            continue
        try:
            innermost = sys._current_frames()[main_thread]
            now, position = student_frames(innermost), (innermost, innermost.f_lasti)
            stuck = [frame for frame, earlier in zip(now, before, strict=False) if frame is earlier]
            channel.send(
                at=[place_of(frame) for frame in (stuck or now)[-5:]],
                still=position == was_at,
                cpu=time.process_time() - time.thread_time(),
                **lab.progress(),
            )
            before, was_at = now, position
        except MemoryError:  # The student's code has it all, and is about to fail for that.
            continue
