"""The failures that any check can meet: a crash, a stopped worker, or code that cannot be run."""

import ast
import builtins
import re
from functools import cache

from autograder.checking.verdicts import BadSyntax, Crash, Failure, Halted, NotStarted, Status
from autograder.common.errors import GraderFault
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Cause, Incidents, Stopped
from autograder.source import queries
from autograder.source.facts import members_of_classes
from autograder.source.program import Place, Program

_TOO_SLOW: tuple[Cause, ...] = ("cpu", "waiting", "output", "submission")
_STATUS_OF: dict[str, Status] = {
    "MemoryError": "crashed",
    "SystemExit": "crashed",
    "SleptTooLong": "timeout",
}


def why_not_runnable(program: Program, part: str) -> Failure | None:
    if error := program.syntax_error(part):
        finding = BadSyntax(part, type(error).__name__, error.msg)
        place = (part, error.lineno) if error.lineno else None
        return Failure(error.msg, "syntax-error", "failed", finding, place)
    if not program.is_started(part):
        return Failure(f"{part} is not started.", None, "todo", NotStarted(part))
    return None


def from_raised(
    program: Program, part: str, raised: Raised, call: str, incidents: Incidents
) -> Failure:
    if not raised.places and (raised.is_a("NameError") or raised.is_a("OSError")):
        raise GraderFault(f"a probe failed: {raised}")
    call, place = raised.doing or call, program.own_place(raised.places, part)
    innermost = program.own_place(raised.places)
    message = f"{call} raised {raised}."
    if raised.is_a("NotImplementedError"):
        place = innermost
        if place and queries.follows_work(program.sources[place[0]], place[1]):
            return Failure(message, "todo-left-in", "failed", Crash(call, raised), place)
        is_here = place is None or place[0] in program.own_sources(part)
        return Failure(message, None, "todo" if is_here else "failed", Crash(call, raised), place)
    if raised.is_a("MissingName"):
        for statement, reason in incidents.left_out.items():
            if statement[0] == part and isinstance(reason, Raised):
                finding = Crash(call, raised, (statement, reason))
                return Failure(message, reason.slip and reason.slip[0], "failed", finding)
    mistake = raised.slip[0] if raised.slip else _slip_on_line(program, raised, innermost)
    status = _STATUS_OF.get(raised.kinds[0], "failed")
    kind = next((name for name in raised.kinds if hasattr(builtins, name)), "")
    return _failure_that_is_also(kind)(message, mistake, status, Crash(call, raised), place)


@cache
def _failure_that_is_also(kind: str) -> type[Failure]:
    """So that `with pytest.raises(IndexError)` sees an IndexError from the student's code."""
    base = getattr(builtins, kind, None)
    if not isinstance(base, type) or not issubclass(base, Exception) or issubclass(Failure, base):
        return Failure
    # A StopIteration would silently end any loop that it passed through.
    is_safe = base is not StopIteration and not kind.endswith("Group")
    return type(kind, (Failure, base), {}) if is_safe else Failure


def from_stopped(program: Program, stopped: Stopped, call: str) -> Failure:
    cause, progress = stopped.cause, stopped.progress
    place, mistake = program.own_place(progress.places), None
    if place and cause in ("cpu", "output", "memory"):
        loop = queries.enclosing_loop(program.sources[place[0]], place[1])
        place = (place[0], loop.lineno) if loop else place
        mistake = "endless-loop" if isinstance(loop, ast.While) else None
    call, kept_asking = progress.doing or call, progress.asked > 1
    finding = Halted(call, cause, kept_asking, cause == "cpu" and progress.printed > 5_000)
    status: Status = "timeout" if cause in _TOO_SLOW else "crashed"
    mistake = "asks-for-input" if kept_asking else mistake
    return Failure(f"{call} was stopped ({cause}).", mistake, status, finding, place)


def _slip_on_line(program: Program, raised: Raised, place: Place | None) -> str | None:
    if not raised.is_a("TypeError"):
        return None
    if "'float' object cannot be interpreted as an integer" in raised.text:
        return "float-division"
    if not re.fullmatch("'(bool|int|float)' object is not callable", raised.text):
        return None
    if not raised.places:
        return "field-hides-method"
    called = queries.calls_on_line(program.sources[place[0]], place[1]) if place else set()
    kinds = {each.get(name) for each in members_of_classes(program).values() for name in called}
    return "property-called" if "property" in kinds else None
