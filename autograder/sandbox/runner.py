"""The Runner interface: the one way in which student code gets run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, Literal, NamedTuple, TypeVar

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError, where_raised
from autograder.sandbox.probes import Probe, with_file_name
from autograder.sandbox.replies import Progress, Raised
from autograder.sandbox.worker.lab import Message
from autograder.sandbox.worker.observer import Outlines
from autograder.source.program import Compiled, Place, Program

Cause = Literal[
    "cpu", "waiting", "output", "memory", "threads", "files", "exit", "garbled", "submission"
]
MOST_STEPS = 300_000  # In one request, for a change that is being tried.
_Runner = TypeVar("_Runner", bound="Runner")


class Request(NamedTuple):
    program: Program
    part: str
    probe: Probe[Any]
    cases: Sequence[Sequence[object]]  # The probe's arguments, for each call of it.
    allowance: float = 1  # A multiple of the usual limits.
    # To get an Observer's report on the one case, in place of its result: that class's arguments.
    observe: tuple[Outlines, list[str], str] | None = None

    def message(self, probe: int) -> Message:
        """What a Lab needs, apart from the program and the code of the probe with that number."""
        most_steps = int(MOST_STEPS * self.allowance) if self.program.is_trial else 0
        message = Message(part=self.part, probe=probe, cases=self.cases, most_steps=most_steps)
        if self.observe:
            message["observe"] = self.observe
        return message


def add_program(message: Message, program: Program, modules: Compiled) -> None:
    message["program"], message["homes"] = modules, program.homes
    message["package"] = program.assignment.package
    message["helpers"] = _helpers_of(program.assignment)


@cache
def _helpers_of(assignment: Assignment) -> CodeType:
    """Its lab.py, compiled. That runs in a worker, so it may import only the standard library."""
    path = assignment.folder / "lab.py"
    try:
        code = compile(path.read_bytes() if path.is_file() else "", str(path), "exec")
    except SyntaxError as error:
        raise UsageError(where_raised(error, assignment.folder)) from None
    return with_file_name(code, "<check>")


class Stopped(Exception):
    """A request ended without an answer."""

    def __init__(self, cause: Cause, progress: Progress) -> None:
        self.cause, self.progress = cause, progress


@dataclass
class Incidents:
    """What a Runner has seen that belongs to no one request."""

    protections: list[str] | None = None  # None until some code has run.
    refused: dict[str, None] = field(default_factory=dict)  # What the code tried to do.
    left_out: dict[Place, Raised | Stopped] = field(default_factory=dict)  # Failed on import.
    out_of_time: set[str] = field(default_factory=set)  # The parts that used up their time.


def is_confined(protections: list[str]) -> bool:
    """Whether more than Python itself keeps the code away from this machine."""
    return "wasi" in protections or {"landlock", "seccomp"} <= set(protections)


class Runner(ABC):
    """Use one for each submission, in a `with` block."""

    def __init__(self) -> None:
        self.incidents = Incidents()
        self.requests = self.steps = 0  # So far. Only a change that is being tried counts steps.

    @abstractmethod
    def run(self, request: Request) -> list[Any]:
        """A result or a Raised for each case; fewer if the last is a Raised. May raise Stopped."""

    @abstractmethod
    def isolated(self, has_budget: bool = True) -> "Runner":
        """A Runner whose code can pass nothing to this one's.

        With no budget, each call has its limits, but their sum has none.
        """

    @abstractmethod
    def close(self) -> None:
        """Forget all that the code has done. A later request starts afresh."""

    def __enter__(self: _Runner) -> _Runner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def fill_scratch_folder(folder: Path, program: Program) -> None:
    """Make it look like a student's folder, for code that finds a data file through __file__."""
    (folder / program.assignment.package).mkdir()
    for name, data in (program.assignment.data | program.data).items():
        with suppress(OSError, ValueError):  # This system cannot have a file of that name.
            if (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
