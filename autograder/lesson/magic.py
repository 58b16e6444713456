"""The %%part magic, which makes a cell into a module in the notebook's own process."""

import builtins
import ctypes
import io
import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from traceback import walk_tb
from typing import Any

from autograder.assignment.parts import GIVEN_MODULES, PARTS
from autograder.common.errors import UsageError, suggestion
from autograder.feedback import messages, terminal
from autograder.feedback.warm_ups import check_warm_up, warm_up_named, warm_up_text
from autograder.lesson import commands, work
from autograder.sandbox.in_process import show_in_tracebacks
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.sandbox.worker.loader import PACKAGE, BrokenModule, Loader, student_frames
from autograder.source.compiling import file_name
from autograder.source.program import Place, Program
from autograder.submission.notebook import PART_LINE, module_name

_SECONDS_IN_OWN_CELL, _SECONDS_IN_OTHER_CELLS = 5, 0.5
_too_slow: set[tuple[Place, str]] = set()  # Top-level statements, with their modules' sources.


class TookTooLong(BaseException):
    """Raised in a top-level statement that seems to be an endless loop."""


def register_magic() -> None:
    shell = commands.shell()

    def part(line: str, cell: str) -> None:
        """%%part card: this cell is the module blackjack.card."""
        name = module_name(line.partition("#")[0].strip())
        if not name.isidentifier() or name in GIVEN_MODULES:
            print(
                f"The first line should name a part, as in %%part card. {suggestion(name, PARTS)}"
            )
            return
        work.cells[name] = f"\n{cell}"  # The magic's own line counts, as in Jupyter's margin.
        shell.user_ns.setdefault("trace", commands.trace)  # An older notebook does not import it.
        if name.startswith("test_") and name.removeprefix("test_") in work.course().tested:
            commands.report_on_tests(name.removeprefix("test_"))
        else:
            _rebuild(name, shell.user_ns)

    def explain(_: object, kind: Any, error: Exception, trace: Any, **options: Any) -> None:
        if isinstance(error, NameError) and error.name in PARTS and not trace.tb_next.tb_next:
            print(f'Nothing is called {error.name}. A part\'s name needs quotes: "{error.name}".')
            return
        shell.showtraceback((kind, error, trace), **options)
        files = {frame.f_code.co_filename for frame, _line in walk_tb(trace)}
        for name in (name for name in work.cells if file_name(name) in files):
            print(f"{file_name(name)} here means your {name} cell. Edit the cell, not the file.")

    if shell is not None:
        shell.set_custom_exc((Exception,), explain)
        shell.register_magic_function(warmup, "cell")
        shell.register_magic_function(part, "cell")
        shell.input_transformers_cleanup.insert(0, _magic_first)


def warmup(line: str, cell: str) -> None:
    """%%warmup lamp: this cell is that warm-up, and running it checks it."""
    try:
        warm_up = warm_up_named(line.strip(), work.course())
    except UsageError as error:
        print(error)
        return
    source = work.warm_up_cells[warm_up.name] = f"\n{cell}"
    with SubprocessRunner(work.course().limits) as runner:
        result = check_warm_up(warm_up, source, "the cell", work.course(), runner)
    print(warm_up_text(result, terminal.IN_NOTEBOOK))


def _magic_first(lines: list[str]) -> list[str]:
    """IPython sees a cell's magic only on its first line, and students put their names there."""
    text = "".join(lines)
    if not (found := PART_LINE.match(text)):
        return lines
    blank_lines = "\n" * found[1].count("\n")
    return f"%%part {found[2]}{blank_lines}{text[found.end() :]}".splitlines(keepends=True)


def _rebuild(changed: str, namespace: dict[str, Any]) -> None:
    """Build every cell's module anew, so that none keeps an old version of another."""
    program = work.current_program()
    show_in_tracebacks(program.sources)
    with _loading(program, changed):
        for name in dict.fromkeys([changed, *work.cells]):
            defined = PARTS[name].defines if name in PARTS else ()
            for stale in defined:
                namespace.pop(stale, None)
            if name in program.sources and not program.syntax_error(name):
                with nullcontext() if name == changed else redirect_stdout(io.StringIO()):
                    module = vars(import_module(f"{PACKAGE}.{name}"))
                namespace.update({each: module[each] for each in defined if each in module})
    if error := program.syntax_error(changed):
        print(messages.syntax_note(program, changed, error))
    if changed not in PARTS:
        print(f"{changed} is a helper module, not a part. {suggestion(changed, PARTS)}")


@contextmanager
def _loading(program: Program, changed: str) -> Iterator[None]:
    """Other cells' trial lines run again here, so they may neither hang nor ask for input."""
    keyboard, thread, finished = builtins.input, threading.get_ident(), threading.Event()
    is_own, deadline = False, math.inf

    def failed(module: str, line: int, error: BaseException) -> None:
        if isinstance(error, TookTooLong):
            _too_slow.add(((module, line), program.sources.get(module, "")))
        if module == changed and not isinstance(error, BrokenModule):
            is_slow = isinstance(error, TookTooLong)
            what = "did not finish, so it was stopped" if is_slow else f"raised {error!r}"
            print(f"{program.quote((module, line))}\n  {what}")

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
    Loader(compiled, failed, running).install()
    vars(builtins)["input"] = ask
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        vars(builtins)["input"] = keyboard
