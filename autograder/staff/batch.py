"""Grades hand-ins on every core. Each result is saved as it comes, so a run can be resumed."""

import ctypes
import gc
import hashlib
import json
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
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.assignment.course import Course, Deadline
from autograder.assignment.resources import CARDS, OUR_MODULES, PACKAGE
from autograder.common.text_files import write_atomically
from autograder.feedback.marking import assigned_checks, render
from autograder.feedback.results import Result, has_error
from autograder.grading.collection import collect_checks
from autograder.grading.inquiry import Inquiry
from autograder.grading.verdicts import OurFault, Verdict
from autograder.sandbox import process
from autograder.sandbox.runner import Incidents
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import program_of
from autograder.staff.cases import hidden_cases
from autograder.staff.grading.follow_through import grade_submission
from autograder.staff.grading.marking_tests import checks_of_tests
from autograder.staff.identity import page_name
from autograder.staff.intake import HandIn
from autograder.staff.marks.history import code_checksum, module_checksums
from autograder.staff.reports.pages import code_page, own_modules
from autograder.staff.reports.publish import saved_state
from autograder.staff.similarity import Pieces, handed_out, pieces_of, reference_pieces
from autograder.submission import Submission
from autograder.submission.choose import NO_CODE

_SAFE_TO_OPEN = (
    ".pdf",
    ".docx",
    ".doc",
    ".odt",
    ".rtf",
    ".pages",
    ".pptx",
    ".png",
    ".jpg",
    ".jpeg",
    ".heic",
    ".gif",
    ".webp",
)
_MOST_JOBS = 61  # Windows' limit for a process pool.


class Finished(NamedTuple):
    result: Result
    is_fresh: bool
    pieces: Pieces = ()  # Of the student's own code, to look for copies with.


def grade_all(
    hand_ins: Sequence[HandIn], course: Course, out: Path, jobs: int
) -> Generator[Finished, None, None]:
    # Done before forking, so that it is done once.
    collect_checks()
    hidden_cases(course.seed)
    _grader_fingerprint()
    handed_out()
    reference_pieces(course)
    if str(PACKAGE.parent) not in sys.path:  # A spawned process must find us, even uninstalled.
        sys.path.append(str(PACKAGE.parent))
    gc.freeze()  # Or collecting them would copy every page that they lie on.
    waiting = deque(hand_ins)
    with tempfile.TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True) as scratch:
        while waiting:
            lost: list[HandIn] = []
            yield from _pool_run(waiting, course, out, jobs, scratch, lost)
            for suspect in lost:  # A pool died with these in hand: try each on its own.
                again: list[HandIn] = []
                yield from _pool_run(deque([suspect]), course, out, 1, scratch, again)
                if again:
                    yield _our_failure(suspect, course, "its process died twice")


def _pool_run(
    waiting: deque[HandIn], course: Course, out: Path, jobs: int, scratch: str, lost: list[HandIn]
) -> Iterator[Finished]:
    jobs = min(jobs, len(waiting), _MOST_JOBS)
    context = multiprocessing.get_context("spawn" if process.is_portable() else "fork")
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_grader, initargs=(scratch,))
    running: dict[Future[Finished], HandIn] = {}
    try:
        while running or (waiting and not lost):
            while waiting and not lost and len(running) < 2 * jobs:
                hand_in = waiting.popleft()
                try:
                    with _ctrl_c_held_back():  # A submit may start a process.
                        running[pool.submit(_grade_one, hand_in, course, out)] = hand_in
                except BrokenProcessPool:
                    lost.append(hand_in)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                hand_in = running.pop(future)
                try:
                    yield future.result()
                except BrokenProcessPool:
                    lost.append(hand_in)
    except BaseException:
        for child in multiprocessing.active_children():
            child.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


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


def _start_grader(scratch: str) -> None:
    def leave_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    tempfile.tempdir = scratch
    threading.Thread(target=leave_with_parent, daemon=True).start()
    multiprocessing.util.Finalize(None, process.stop_fork_server, exitpriority=0)


def _grade_one(hand_in: HandIn, course: Course, out: Path) -> Finished:
    page = page_name(hand_in.student)
    try:
        submission = hand_in.load()
        if not course.marked:  # A stage of written answers alone.
            for said in (submission.notes, submission.attention):
                said[:] = [each for each in said if not each.startswith(NO_CODE)]
        key, saved = _key(submission, course), saved_state(out, page)
        is_fresh = saved.get("key") != key
        if is_fresh:
            with SubprocessRunner(course.limits) as runner:
                result = grade_submission(submission, course, runner)
        else:
            result = saved["result"]
    except Exception as error:
        return _our_failure(hand_in, course, repr(error))
    code, program = out / "code" / f"{page}.html", program_of(submission, course)
    if is_fresh or not code.exists():
        write_atomically(code, code_page(result, program))
    for name, data in _documents(submission).items():
        write_atomically(out / "files" / page / name, data)
    if is_fresh:
        state = {
            "key": None if has_error(result) else key,
            "modules": submission.modules,
            "files": {name: program.origin(name) for name in own_modules(program)},
            "experiment": submission.experiment,
            "result": result,
        }
        write_atomically(out / ".cache" / f"{page}.json", json.dumps(state))
    described = _described(result, hand_in, submission, submission.has_parts)
    return Finished(described, is_fresh, pieces_of(program, course))


def _our_failure(hand_in: HandIn, course: Course, reason: str) -> Finished:
    nothing = Submission(hand_in.student)
    checks = [*assigned_checks(course), *checks_of_tests(course)]
    verdicts = dict.fromkeys(checks, Verdict("error", OurFault(reason)))
    inquiry = Inquiry(program_of(nothing, course), verdicts)
    result = render(nothing, course, inquiry, Incidents(), [*course.marked])
    return Finished(_described(result, hand_in, nothing, has_work=True), True)


def _described(result: Result, hand_in: HandIn, submission: Submission, has_work: bool) -> Result:
    return {
        **result,
        "name": hand_in.name,
        "source": hand_in.source,
        "submitted": hand_in.submitted.isoformat() if hand_in.submitted else None,
        "marked_late": hand_in.marked_late,
        "has_work": has_work,
        "ids": hand_in.ids,
        "code_checksum": code_checksum(submission.modules),
        "checksums": module_checksums(submission.modules),
        "attachments": [
            path.rpartition("/")[2] for path, _ in hand_in.items if hand_in.source == "canvas"
        ],
        "documents": list(_documents(submission)),
        "page": page_name(hand_in.student),
    }


def _documents(submission: Submission) -> dict[str, bytes]:
    """Under safe names. A web page becomes text, so that opening it runs nothing."""
    named = {}
    for path, data in submission.documents.items():
        stem, suffix = os.path.splitext(path.rpartition("/")[2].lower())
        named[
            page_name(stem if "/" not in path else path)
            + (suffix if suffix in _SAFE_TO_OPEN else ".txt")
        ] = data
    return named


def _key(submission: Submission, course: Course) -> str:
    """Changes with anything that could change the automatic marks, and with nothing else."""
    settings = replace(course, title="", deadline=Deadline(), groups={}, stages=(), stage=None)
    everything = asdict(submission), settings, course.marked, _grader_fingerprint()
    return hashlib.sha256(ascii(everything).encode()).hexdigest()


@cache
def _grader_fingerprint() -> str:
    digest = hashlib.sha256(f"{sys.version} {process.is_portable()}".encode())
    sources = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".toml", ".json")]
    for path in sorted({*sources, *OUR_MODULES.glob("*.py"), CARDS}):
        digest.update(path.read_bytes())
    return digest.hexdigest()
