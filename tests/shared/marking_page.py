"""Starts the marking page, as an instructor does."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil


@contextmanager
def marking_page(
    folder: Path, python: str = sys.executable, cwd: Path | None = None
) -> Iterator[str]:
    """Runs `cardlab mark`, and gives the address that it prints. It is killed afterwards."""
    command = [python, "-m", "autograder", "mark", str(folder), "--no-browser"]
    with psutil.Popen(command, cwd=cwd, stdin=DEVNULL, stdout=PIPE, text=True) as server:
        try:
            yield re.findall(r"http\S+", server.stdout.readline())[0]
        finally:
            # `python` may be a launcher, as under Wine, whose child is the real server.
            for process in (*server.children(recursive=True), server):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
