"""Gets a guest that is seen to work on this machine, before any student code is run."""

import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from autograder.assignment.course import Course
from autograder.common.errors import GraderFault
from autograder.sandbox.probes import Probe
from autograder.sandbox.runner import Request, Stopped
from autograder.sandbox.wasi.build import build_guest, cache_folder, cached_guest
from autograder.sandbox.wasi.connection import stop_engine
from autograder.sandbox.wasi.runner import WasiRunner
from autograder.sandbox.worker.lab import Lab
from autograder.source.program import Program


@Probe
def looks_around(lab: Lab, outside: str) -> list[Any]:
    import os
    import sys

    return [sys.platform, os.path.exists(outside)]


@Probe
def never_ends(lab: Lab) -> None:
    while True:
        pass


def working_guest(course: Course) -> Path:
    """Raises GraderFault if there is none."""
    if (guest := cached_guest()) and _works(guest, course):
        return guest
    print("Building the sandbox for students' code. This takes a minute, once.", file=sys.stderr)
    with FileLock(cache_folder() / "lock"):  # A second run waits, and then uses the first's.
        if guest:  # It may have been compiled for another processor.
            guest.unlink(missing_ok=True)
        return _tested(cached_guest() or build_guest(), course)


def _works(guest: Path, course: Course) -> bool:
    try:
        _tested(guest, course)
    except GraderFault:
        return False
    return True


def _tested(guest: Path, course: Course) -> Path:
    """It must answer, see nothing of this machine, and be stopped when its fuel runs out."""
    WasiRunner.guest = guest
    program, part = Program({}, course), next(iter(course.assignment.parts))
    program.is_trial = True
    try:
        with WasiRunner(course.limits) as runner:
            seen = runner.run(Request(program, part, looks_around, [[__file__]]))
            if seen != [["wasi", False]]:
                raise GraderFault(f"its self-test gave {seen}")
            runner.run(Request(program, part, never_ends, [[]], allowance=0.001))
    except Stopped as stopped:
        if stopped.cause == "cpu":
            return guest
    finally:
        stop_engine()
    raise GraderFault("it did not stop an endless loop in its self-test")
