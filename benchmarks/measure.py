"""Timing a command together with every process that it starts."""

import os
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float = 0


def measure(folder: Path, *arguments: object, watch_memory: bool = False) -> Cost:
    """Run `python -m ...`, which must succeed. CPU time needs a POSIX system."""
    command = [sys.executable, "-m", *map(str, arguments)]
    log, peak = folder / "benchmark.log", 0
    before, began = os.times(), time.perf_counter()
    with log.open("wb") as output:
        child = subprocess.Popen(
            command, cwd=folder, env=_environment(), stdout=output, stderr=output
        )
        while watch_memory and child.poll() is None:
            peak = max(peak, _resident_bytes(child.pid))
            time.sleep(0.25)
        child.wait()
    wall, after = time.perf_counter() - began, os.times()
    if child.returncode:
        raise RuntimeError(f"{command} failed:\n{log.read_text(errors='replace')[-2000:]}")
    return Cost(sum(after[2:4]) - sum(before[2:4]), wall, peak / 1e6)


def seconds_until(folder: Path, texts: list[str], *arguments: str) -> list[float]:
    """How long a cardlab command takes to print each of these texts, or else to end."""
    command, began = [sys.executable, "-m", "autograder", *arguments], time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=_environment(), stdout=subprocess.PIPE) as child:
        lines = [(time.perf_counter(), line.decode()) for line in child.stdout or ()]
    ended = time.perf_counter()
    return [next((at for at, line in lines if text in line), ended) - began for text in texts]


def _environment() -> dict[str, str]:
    # Without this, every plugin that happens to be installed would slow plain pytest down.
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Each tool has its bytecode, as installed.
    # nbgrader runs `alembic` by name.
    environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + environment["PATH"]
    return environment


def _resident_bytes(pid: int) -> int:
    """Summed over all its processes, which counts shared pages more than once."""
    total = 0
    with suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total
