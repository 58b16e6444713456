"""Grades hand-ins on every core. Each result is saved as it comes, so a run can be resumed."""

import ctypes
import gc
import multiprocessing
import multiprocessing.util
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from autograder.assignment.course import Course
from autograder.checking.collection import collect_checks
from autograder.common.installation import PACKAGE
from autograder.sandbox import confinement, process
from autograder.staff.cases import hidden_cases
from autograder.staff.grade.one_student import (
    Finished,
    Job,
    grade_student,
    grader_fingerprint,
    our_failure,
)
from autograder.staff.similarity import handed_out, reference_pieces

_MOST_JOBS = 61  # Windows' limit for a process pool.


def grade_all(
    students: Sequence[Job], course: Course, out: Path, jobs: int
) -> Generator[Finished, None, None]:
    # Done before forking, so that it is done once.
    collect_checks(course.assignment)
    hidden_cases(course.assignment, course.seed)
    grader_fingerprint()
    handed_out(course.assignment)
    reference_pieces(course)
    if str(PACKAGE.parent) not in sys.path:  # A spawned process must find us, even uninstalled.
        sys.path.append(str(PACKAGE.parent))
    # Freeze these objects before the fork, so that the collector does not copy their memory pages.
    gc.freeze()
    waiting = deque(students)
    with tempfile.TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True) as scratch:
        while waiting:
            lost: list[Job] = []
            yield from _pool_run(waiting, course, out, jobs, scratch, lost)
            for suspect in lost:  # A pool died with these in hand: try each on its own.
                again: list[Job] = []
                yield from _pool_run(deque([suspect]), course, out, 1, scratch, again)
                if again:
                    yield our_failure(suspect, course, out, "its process died twice")


def _pool_run(
    waiting: deque[Job], course: Course, out: Path, jobs: int, scratch: str, lost: list[Job]
) -> Iterator[Finished]:
    jobs = min(jobs, len(waiting), _MOST_JOBS)
    context = multiprocessing.get_context("spawn" if process.is_portable() else "fork")
    pool = ProcessPoolExecutor(jobs, context, _start_grader, (scratch, confinement.current))
    running: dict[Future[Finished], Job] = {}
    try:
        while running or (waiting and not lost):
            while waiting and not lost and len(running) < 2 * jobs:
                job = waiting.popleft()
                try:
                    with _ctrl_c_held_back():  # A submit may start a process.
                        running[pool.submit(grade_student, job, course, out)] = job
                except BrokenProcessPool:
                    lost.append(job)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                try:
                    yield future.result()
                except BrokenProcessPool:
                    lost.append(job)
    except BaseException:
        for child in multiprocessing.active_children():
            _end_with_its_workers(child)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_its_workers(child: BaseProcess) -> None:
    """A worker that is busy in C would never notice that its grader has gone."""
    import psutil

    workers = []
    with suppress(psutil.Error):
        workers = psutil.Process(child.pid).children(recursive=True)
    child.terminate()
    for worker in workers:
        with suppress(psutil.Error):
            worker.kill()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot break in while it is still importing."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        else:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def _start_grader(scratch: str, route: confinement.Route) -> None:
    def leave_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    tempfile.tempdir = scratch
    confinement.use(route)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    multiprocessing.util.Finalize(None, confinement.stop_helpers, exitpriority=0)
