"""Watches one call closely: what it prints, the lines that it runs, and its variables."""

import dis
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest
from types import CodeType, FrameType
from typing import Any

from .console import Console
from .loader import is_student_code, place_of
from .signs import Outline, Signs
from .slips import text_of_error
from .state import State, changes_between, state_of
from .values import look_up, short

EXAMPLE = "<example>"
MOST_LINES = 20_000  # A small example that runs more lines than this is not going to end.
_FIRST_STEPS, _LAST_STEPS, _MOST_FRAMES, _MOST_PRINTED = 30, 45, 8, 2000
_LINES_FOR_SIGNS = 3000
Outlines = dict[str, Outline]


class TooManyLines(BaseException):
    """Raised in the student's code, to stop it."""


class Observer:
    """`outlines` has each of the student's modules. Only those in `focus` are stepped through."""

    def __init__(self, console: Console, outlines: Outlines, focus: list[str]) -> None:
        self._console, self._outlines, self._focus = console, outlines, focus
        self.last_error: BaseException | None = None  # One that a probe caught for itself.

    def observe(self, call: Callable[[], Any], mode: str) -> dict[str, Any]:
        """Make the call, and report on it.

        `mode` is "outcome" for its result, "lines" to add the lines that ran, or "steps" to add the
        variables too.
        """
        self._total = 0
        seen = self._run(call, mode != "outcome")
        if mode == "steps":  # Again, now that we know which steps are the last.
            self._total = self._count
            seen = self._run(call, True)
        return seen | {
            "lines": list(self._lines),
            "steps": self._steps,
            "signs": self._signs.report() if self._count < _LINES_FOR_SIGNS else [],
        }

    def _run(self, call: Callable[[], Any], is_traced: bool) -> dict[str, Any]:
        self._count, self._unseen, self._steps = 0, 0, list[dict[str, Any]]()
        self._lines: dict[tuple[str, int], None] = {}
        self._open: dict[FrameType, tuple[dict[str, Any] | None, State]] = {}
        self._signs = Signs(self._outlines)
        self._last: tuple[FrameType, int] | None = None
        self.last_error, result, tracer = None, None, sys.gettrace()
        with self._console.capture(errors_too=True) as printed:
            try:
                sys.settrace(self._enter if is_traced else tracer)
                result = call()
            except BaseException as error:
                self.last_error = error
            finally:
                sys.settrace(tracer)
        # A probe may print a line of one NUL, to mark a place in the output.
        text, error_seen = printed.getvalue().replace("\0\n", ""), self.last_error
        return {
            "printed": text if len(text) <= _MOST_PRINTED else f"{text[:_MOST_PRINTED]}\n...",
            "result": short(result),
            "error": error_seen and [type(error_seen).__name__, text_of_error(error_seen)],
            "frames": self._frames(error_seen) if error_seen else [],
        }

    def _frames(self, error: BaseException) -> list[list[Any]]:
        frames, trace = [], error.__traceback__
        while trace is not None:
            if is_student_code(trace.tb_frame) and place_of(trace.tb_frame)[0] in self._outlines:
                frames.append((trace.tb_frame, trace.tb_lineno))
            trace = trace.tb_next
        # Before Python 3.12, a comprehension has a frame of its own, on its function's line.
        frames = [
            each
            for each, inner in zip_longest(frames, frames[1:])
            if inner is None or not _is_comprehension(inner[0])
        ]
        del frames[_MOST_FRAMES - 1 : -1]  # The last one is where it was raised.
        return [
            [*place_of(frame, line), frame.f_code.co_name, self._values(frame, line)]
            for frame, line in frames
        ]

    def _values(self, frame: FrameType, line: int) -> dict[str, str]:
        found: dict[str, Any] = {}
        for dotted in self._outlines[place_of(frame)[0]]["names"].get(line, ()):
            found |= look_up(dotted, frame.f_locals, frame.f_globals)
        return {name: short(value) for name, value in found.items()}

    def _enter(self, frame: FrameType, *_: object) -> Any:
        is_wanted = is_student_code(frame) and place_of(frame)[0] in self._outlines
        is_importing = is_wanted and frame.f_code.co_name == "<module>"
        is_example = frame.f_code.co_filename == EXAMPLE and not _is_comprehension(frame)
        if (is_wanted and not is_importing) or is_example:
            frame.f_trace_opcodes = bool(_jumps_to_themselves(frame.f_code))
            return self._event
        return None

    def _event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "opcode" and frame.f_lasti in _jumps_to_themselves(frame.f_code):
            event = "line"
        is_example = frame.f_code.co_filename == EXAMPLE
        module, line = (EXAMPLE, frame.f_lineno) if is_example else place_of(frame)
        # A loop on one line of an example, which only sets things up, is a single step.
        is_repeated = is_example and event == "line" and self._last == (frame, line)
        if is_repeated or (not is_example and module not in self._focus):
            self._unseen += 1
            if self._unseen > 5 * MOST_LINES:  # The loop is in the example, or an earlier part.
                raise TooManyLines
            return self._event
        if self._count < _LINES_FOR_SIGNS and not is_example and not _is_comprehension(frame):
            self._signs.note(frame, event, argument)
        if self._total and event in ("line", "return"):
            self._close_step(frame, event, argument)
        if event == "line":
            self._count, self._last = self._count + 1, (frame, line)
            self._lines[module, line] = None
            if self._count > MOST_LINES:
                raise TooManyLines
            if self._total and not _FIRST_STEPS < self._count <= self._total - _LAST_STEPS:
                self._open_step(frame, module, line)
        elif event == "exception" and argument[0] is not StopIteration:
            step, _ = self._open.get(frame, (None, State({}, {})))
            if step is not None:
                step["raised"] = argument[0].__name__
        return self._event

    def _open_step(self, frame: FrameType, module: str, line: int) -> None:
        values = {} if module == EXAMPLE else self._values(frame, line)
        step = {"number": self._count, "module": module, "line": line, "reads": values}
        state = state_of(frame)
        step["state"] = state.shown
        if frame not in self._open and module != EXAMPLE and not _is_comprehension(frame):
            code = frame.f_code
            given = (n for n in code.co_varnames[: code.co_argcount] if n in frame.f_locals)
            shown = [f"{n}={short(frame.f_locals[n])}" for n in given if n != "self"]
            step["call"] = f"{code.co_name}({', '.join(shown)})"
        self._steps.append(step)
        self._open[frame] = step, state

    def _close_step(self, frame: FrameType, event: str, returned: Any) -> None:
        step, before = self._open.get(frame, (None, State({}, {})))
        if step is None:
            return
        self._open[frame] = None, before
        changes, state = changes_between(before, state_of(frame))
        raised = step.pop("raised", None)
        if step is not self._steps[-1]:  # What it called has been shown, so come back to it.
            step = {**step, "number": self._count, "call": "", "resumed": True}
            self._steps.append(step)
        step["changes"], step["state"] = changes, state
        if _is_comprehension(frame):  # Its function's step shows what became of it.
            return
        if raised:
            step["raised"] = raised
        elif event == "return" and step["module"] != EXAMPLE:
            step["returned"] = short(returned)


def _is_comprehension(frame: FrameType) -> bool:
    return frame.f_code.co_name in ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


@lru_cache(maxsize=200)
def _jumps_to_themselves(code: CodeType) -> set[int]:
    """`while True: pass` is one such instruction, and Python reports no line while it repeats."""
    jumps = (each for each in dis.get_instructions(code) if "JUMP" in each.opname)
    return {each.offset for each in jumps if each.argval == each.offset}
