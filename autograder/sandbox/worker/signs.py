"""Signs of a fault that only a run shows: an empty loop, a hidden exception, a missing return."""

import inspect
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, TypedDict

from .loader import place_of
from .slips import text_of_error
from .values import look_up, short

_MOST_SIGNS = 20


class Outline(TypedDict):
    """What the grader has read from one of the student's modules."""

    names: dict[int, list[str]]  # Those that each line reads.
    # Each `for` line: the first and last line of its body, and what it loops over. That is empty
    # unless it is safe to work out again.
    loops: dict[int, tuple[int, int, str]]
    handlers: list[tuple[int, int]]  # The lines of each `except` that catches everything.


@dataclass
class _Call:
    line: int = 0  # The last that ran.
    raised: tuple[int, BaseException] | None = None
    lists: dict[int, tuple[list[Any], int]] = field(default_factory=dict)  # By loop, with a length.
    changed_at: dict[int, int] = field(default_factory=dict)  # By loop.


class Signs:
    def __init__(self, outlines: dict[str, Outline]) -> None:
        self._outlines = outlines
        self._calls: dict[FrameType, _Call] = {}
        self._found: dict[tuple[str, str, int], list[Any]] = {}
        self._loops_that_ran: set[tuple[str, int]] = set()
        self._gave_none: list[list[Any]] = []  # The latest calls, if they all gave back None.

    def report(self) -> list[list[Any]]:
        """Each is a kind, a module, a line and some details."""
        found = [
            [kind, module, line, *details]
            for (kind, module, line), details in self._found.items()
            if kind != "empty-loop" or (module, line) not in self._loops_that_ran
        ]
        return found[:_MOST_SIGNS] + self._gave_none[-5:]

    def note(self, frame: FrameType, event: str, argument: Any) -> None:
        call = self._calls.setdefault(frame, _Call())
        module, line = place_of(frame)
        if event == "exception":
            call.raised = line, argument[1]
        elif event == "line":
            self._leave_header(frame, call, module, line)
            self._follow_lists(frame, call, module, line)
            self._find_handler(call, module, line)
            call.line = line
        elif event == "return" and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            self._leave_header(frame, call, module, 0)
            has_raised = call.raised and not isinstance(call.raised[1], StopIteration)
            if argument is not None:
                self._gave_none.clear()
            elif not has_raised:
                self._gave_none.append(["gave-none", module, call.line, frame.f_code.co_name])
            del self._calls[frame]

    def _leave_header(self, frame: FrameType, call: _Call, module: str, line: int) -> None:
        if (loop := self._outlines[module]["loops"].get(call.line)) is None:
            return
        first, last, looped_over = loop
        key = "empty-loop", module, call.line
        if first <= line <= last:
            self._loops_that_ran.add((module, call.line))
        is_over = not call.line <= line <= last and not call.raised
        if is_over and key not in self._found and (module, call.line) not in self._loops_that_ran:
            self._found[key] = [_value_of(looped_over, frame)]

    def _follow_lists(self, frame: FrameType, call: _Call, module: str, line: int) -> None:
        for header, (items, length) in call.lists.items():
            if len(items) != length:
                call.changed_at.setdefault(header, call.line)
        if (loop := self._outlines[module]["loops"].get(line)) is None:
            return
        _, last, looped_over = loop
        if not line <= call.line <= last:  # The loop starts.
            call.changed_at.pop(line, None)
            call.lists.pop(line, None)
            value = look_up(looped_over, frame.f_locals, frame.f_globals).get(looped_over)
            if type(value) is list:
                call.lists[line] = value, len(value)
        elif line in call.changed_at:
            self._found["changed-list", module, call.changed_at[line]] = [looped_over, line]

    def _find_handler(self, call: _Call, module: str, line: int) -> None:
        if call.raised is None:
            return
        raised_at, error = call.raised
        call.raised = None
        for first, last in self._outlines[module]["handlers"]:
            if first <= line <= last and raised_at < first:
                what = f"{type(error).__name__}: {text_of_error(error)}".removesuffix(": ")
                self._found.setdefault(("hidden-error", module, first), [what, raised_at])


def _value_of(expression: str, frame: FrameType) -> str:
    try:
        return short(eval(expression, frame.f_globals, dict(frame.f_locals))) if expression else ""
    except Exception:  # It depends on something that the first time changed.
        return ""
