"""Puts an exception or a stopped worker into a beginner's words, with their own line."""

import re

from autograder import syntax
from autograder.client import Stopped
from autograder.errors import GraderFault
from autograder.program import Place, Program
from autograder.replies import Raised
from autograder.results import Status

_CAUSES: dict[str, tuple[Status, str]] = {
    "cpu": ("timeout", "did not finish in time"),
    "waiting": ("timeout", "was still waiting for something when time ran out"),
    "output": ("timeout", "printed more than the limit allows"),
    "memory": ("crashed", "used more memory than the limit allows"),
    "threads": ("crashed", "started too many threads"),
    "files": ("crashed", "wrote more to files than the limit allows"),
    "exit": ("crashed", "ended the whole program"),
    "garbled": ("crashed", "interfered with the grader"),
    "submission": ("timeout", "was not run: this submission had used up its time"),
}
_ENDINGS: dict[str, tuple[Status, str]] = {
    "MemoryError": _CAUSES["memory"],
    "SystemExit": ("crashed", "ended the whole program with exit()"),
    "SleptTooLong": ("timeout", "went to sleep for longer than the time limit"),
    "AskedForInput": ("failed", "asked for keyboard input"),
}


class Failure(AssertionError):
    """A check's verdict on the student's code, when that is anything but a pass."""

    def __init__(self, message: str, mistake: str | None = None, status: Status = "failed"):
        super().__init__(message)
        self.message, self.mistake, self.status = message, mistake, status


def from_raised(program: Program, part: str, raised: Raised, call: str) -> Failure:
    call = raised.doing or call
    place = own_place(program, raised.places)
    where = f"\n{program.quote(place)}" if place else ""
    if not raised.places and (raised.is_a("NameError") or raised.is_a("OSError")):
        raise GraderFault(f"a probe failed: {raised}")
    if raised.is_a("NotImplementedError"):
        is_here = place is None or place[0] in program.own_sources(part)
        message = f"{call} reached a TODO that is not done yet.{where}"
        return Failure(message, status="todo" if is_here else "failed")
    if raised.is_a("MissingName") or raised.is_a("BrokenModule"):
        return Failure(f"{raised.text}.")
    mistake, detail = raised.slip or (_slip_on_line(raised, where), "")
    status, happened = _what_it_did(raised)
    return Failure(f"{call} {happened}. {detail}".rstrip() + where, mistake, status)


def from_stopped(program: Program, stopped: Stopped, call: str) -> Failure:
    progress = stopped.progress
    status, happened = _CAUSES[stopped.cause]
    place, mistake = own_place(program, progress.places), None
    if place and stopped.cause in ("cpu", "output", "memory"):
        place = place[0], syntax.enclosing_loop(program.sources[place[0]], place[1])
        is_in_while = ": while" in program.quote(place)
        mistake = "endless-loop" if is_in_while else None
    if progress.asked > 1:
        happened, mistake = "asked for keyboard input again and again", "asks-for-input"
    elif stopped.cause == "cpu" and progress.printed > 20_000:
        happened += ", and kept printing"
    where = f"\n{program.quote(place)}" if place else ""
    return Failure(f"{progress.doing or call} {happened}.{where}", mistake, status)


def from_syntax_error(program: Program, module: str, error: SyntaxError) -> Failure:
    where = program.quote((module, error.lineno)) if error.lineno else program.origin(module)
    return Failure(f"{type(error).__name__}: {error.msg}\n{where}", "syntax-error")


def add_uncalled_method(program: Program, part: str, failure: Failure) -> None:
    """`if deck.is_empty:` raises nothing and is always true, so only the source can show it."""
    line = syntax.uncalled_in_condition(program.sources.get(part, ""), {"is_empty", "is_face_up"})
    if line and (quoted := program.quote((part, line))) not in failure.message:
        failure.message += f"\n{quoted}"
    failure.mistake = "method-not-called" if line else None


def left_out_note(program: Program, place: Place, reason: Raised | Stopped) -> str:
    happened = _what_it_did(reason)[1] if isinstance(reason, Raised) else _CAUSES[reason.cause][1]
    if isinstance(reason, Stopped) and reason.progress.asked:
        happened = _ENDINGS["AskedForInput"][1]
    return f"{program.quote(place)} -- on import this {happened}, so it was left out"


def own_place(program: Program, places: list[Place]) -> Place | None:
    """The innermost of these that the student wrote."""
    return next((place for place in reversed(places) if program.is_students(place[0])), None)


def _what_it_did(raised: Raised) -> tuple[Status, str]:
    return _ENDINGS.get(raised.kinds[0], ("failed", f"raised {raised}".rstrip(".")))


def _slip_on_line(raised: Raised, line: str) -> str | None:
    if not raised.is_a("TypeError"):
        return None
    if "'float' object cannot be interpreted as an integer" in raised.text:
        return "float-division"
    if not raised.places and re.match("'(bool|int)' object is not callable", raised.text):
        return "field-hides-method"
    if "'int' object is not callable" in raised.text and re.search(r"[Cc]ards\(", line):
        return "property-called"
    return None
