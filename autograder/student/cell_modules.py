"""Loads a notebook's cells as modules in its own process, so that other cells can try them."""

import builtins
import ctypes
import io
import math
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from typing import Any

from autograder.sandbox.in_process import show_in_tracebacks
from autograder.sandbox.worker.loader import BrokenModule, Loader, student_frames
from autograder.source.program import Place, Program

_SECONDS_IN_OWN_CELL, _SECONDS_IN_OTHER_CELLS = 5, 0.5
_too_slow: set[tuple[Place, str]] = set()  # Top-level statements, with their modules' sources.


class TookTooLong(BaseException):
    """Raised in a top-level statement that seems to be an endless loop."""


def load_cells(
    program: Program, changed: str, names: Iterable[str], namespace: dict[str, Any]
) -> list[str]:
    """Builds every module anew, so that none keeps an old version of another.

    Only the changed cell's own lines may print. Returns what went wrong in them.
    """
    problems: list[str] = []
    show_in_tracebacks(program.course, program.sources)
    with _loading(program, changed, problems.append):
        for name in dict.fromkeys([changed, *names]):
            defined = program.parts[name].defines if name in program.parts else ()
            for stale in defined:
                namespace.pop(stale, None)
            if name in program.sources and not program.syntax_error(name):
                with nullcontext() if name == changed else redirect_stdout(io.StringIO()):
                    module = vars(import_module(f"{program.assignment.package}.{name}"))
                namespace.update({each: module[each] for each in defined if each in module})
    return problems


@contextmanager
def _loading(program: Program, changed: str, report: Callable[[str], None]) -> Iterator[None]:
    """Other cells' trial lines run again here, so they may neither hang nor ask for input."""
    keyboard, thread, finished = builtins.input, threading.get_ident(), threading.Event()
    is_own, deadline = False, math.inf

    def failed(module: str, line: int, error: BaseException) -> None:
        if isinstance(error, TookTooLong):
            _too_slow.add(((module, line), program.sources.get(module, "")))
        if module == changed and not isinstance(error, BrokenModule):
            is_slow = isinstance(error, TookTooLong)
            what = "did not finish, so it was stopped" if is_slow else f"raised {error!r}"
            report(f"{program.quote((module, line))}\n  {what}")

    def running(place: Place | None) -> None:
        nonlocal is_own, deadline
        is_own = place is not None and place[0] == changed
        seconds = _SECONDS_IN_OWN_CELL if is_own else _SECONDS_IN_OTHER_CELLS
        deadline = time.monotonic() + seconds if place else math.inf

    def ask(*prompt: object) -> str:
        nonlocal deadline
        if not is_own:
            raise TookTooLong
        deadline = math.inf  # Someone is at the keyboard, and can stop it.
        return keyboard(*prompt)

    def watch() -> None:
        while not finished.wait(0.05):
            if time.monotonic() > deadline and student_frames(sys._current_frames()[thread]):
                stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
                stop(ctypes.c_ulong(thread), ctypes.py_object(TookTooLong))

    compiled = dict(program.compiled)
    for (module, line), source in _too_slow:
        if module != changed and program.sources.get(module) == source:
            compiled[module] = [each for each in compiled[module] or () if each[0] != line]
    Loader(program.assignment.package, compiled, failed, running).install()
    vars(builtins)["input"] = ask
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        vars(builtins)["input"] = keyboard
