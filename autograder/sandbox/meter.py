"""Measures a busy worker from outside, and says when it has passed a limit.

Only the worker's own CPU time and its own idleness count, never the clock, so a busy machine
cannot change a mark.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.assignment.course import Limits
from autograder.common.errors import GraderFault
from autograder.sandbox.process import is_portable
from autograder.sandbox.replies import Progress
from autograder.sandbox.runner import Cause
from autograder.sandbox.worker.serve import TICK_SECONDS

if TYPE_CHECKING:
    import psutil

POLL_SECONDS = 0.01
MEGABYTE = 1 << 20
MOST_THREADS, MOST_FILES = 32, 200
_STARVED_SECONDS = 600
_QUIET_REPORTS, _NO_CPU = 6, 0.002  # Windows counts CPU time in steps of 16 ms.


class Meter:
    def __init__(self, pid: int, scratch: Path, limits: Limits, allowance: float) -> None:
        import psutil  # Most requests are answered before any measuring is needed.

        self._gone = psutil.Error
        self._scratch, self._limits, self._allowance = scratch, limits, allowance
        self._began = time.monotonic()
        self._first_cpu = self._cpu = self._idle = 0.0
        self._own_cpu: list[float] = []  # The worker's own count, at each of its reports.
        self._process = None
        with suppress(psutil.Error):
            self._process = psutil.Process(pid)
            self._first_cpu = _cpu_time(self._process)

    @property
    def spent(self) -> float:
        """Never more than a limit, so that it does not depend on how soon that was noticed."""
        limits, allowance = self._limits, self._allowance
        if self._idle > limits.wait_seconds * allowance:
            return limits.wait_seconds * allowance
        if self._cpu > limits.cpu_seconds * allowance:
            return limits.cpu_seconds * allowance
        return self._cpu + self._idle

    def note(self, progress: Progress) -> None:
        self._own_cpu.append(progress.cpu)
        # Only Linux says whether a process is asleep or is being starved of CPU. Elsewhere the
        # sign is a worker that gets time to report, while its code has not moved or used any.
        recent = self._own_cpu[-_QUIET_REPORTS:]
        is_quiet = len(recent) == _QUIET_REPORTS and recent[-1] - recent[0] < _NO_CPU
        if is_portable() and progress.is_still and is_quiet:
            self._idle += TICK_SECONDS

    def exceeded(self) -> Cause | None:
        with suppress(self._gone):  # If it has just ended, the runner is about to see that.
            if self._process is not None:
                with self._process.oneshot():
                    return self._measure(self._process)
        return None

    def _measure(self, process: "psutil.Process") -> Cause | None:
        limits, cpu = self._limits, _cpu_time(process) - self._first_cpu
        cpu = max(cpu, self._own_cpu[-1] - self._own_cpu[0] if self._own_cpu else 0)
        if not is_portable() and cpu == self._cpu and process.status() == "sleeping":
            self._idle += POLL_SECONDS
        self._cpu = cpu
        if process.memory_info().rss > (limits.memory_mb + 64) * MEGABYTE:
            return "memory"
        if process.num_threads() > MOST_THREADS:
            return "threads"
        if is_overfull(self._scratch, limits):
            return "files"
        if cpu > limits.cpu_seconds * self._allowance:
            return "cpu"
        if self._idle > limits.wait_seconds * self._allowance:
            return "waiting"
        if time.monotonic() - self._began > _STARVED_SECONDS * self._allowance:
            raise GraderFault("the machine gave the worker too little time to finish")
        return None


def _cpu_time(process: "psutil.Process") -> float:
    times = process.cpu_times()
    return float(times.user + times.system)


def has_ended(pid: int) -> bool:
    import psutil

    try:
        for _ in range(25):  # Its channel closes a moment before it is seen to be dead.
            if psutil.Process(pid).status() == "zombie":
                return True
            time.sleep(0.002)
    except psutil.Error:
        return True
    return False


def is_overfull(scratch: Path, limits: Limits) -> bool:
    count = size = 0
    for folder, subfolders, names in os.walk(scratch):
        count += len(subfolders) + len(names)
        if count > MOST_FILES:
            return True
        for name in names:
            try:
                size += os.lstat(os.path.join(folder, name)).st_size
            except OSError:
                continue
    return size > limits.file_mb * MEGABYTE
