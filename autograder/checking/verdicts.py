"""What a check found, as data. The sentences are made later, in wording/messages.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Cause
from autograder.source.program import Place

Status = Literal["passed", "skipped", "failed", "todo", "waiting", "timeout", "crashed", "error"]
SETTLED = ("passed", "skipped")  # The statuses that leave a student nothing to do.


class Call(str):
    """The words for a call, with code that a student could type to make it themselves.

    SEED in the code stands for a seed that shows the failure: one with which the code raises,
    or with which the expression `shows_it` is true afterwards.
    """

    code: str
    shows_it: str
    steps: Sequence[str]  # For a long sequence: its calls, of which the last is the one that fails.

    def __new__(
        cls, words: str, *code: str, shows_it: str = "", steps: Sequence[str] = ()
    ) -> "Call":
        call = super().__new__(cls, words)
        call.code, call.shows_it = "\n".join(filter(None, code)), shows_it
        call.steps = steps
        return call

    def saying(self, words: str) -> "Call":
        return Call(words, self.code, shows_it=self.shows_it, steps=self.steps)


class ProbeCall(NamedTuple):
    """How to repeat a failing call when its check gives no code for it."""

    probe: Probe[Any]
    arguments: Sequence[object]
    allowance: float


Example = Call | ProbeCall


class Input(NamedTuple):
    """One case of a check, as a student is told of it."""

    words: str
    traits: Sequence[str] = ()  # What is true of it. Each completes "Every wrong call has ...".


class Tried(NamedTuple):
    """Some cases that a check has judged."""

    cases: Sequence[Any]
    rightness: Sequence[float]  # For each, 1 if it was right. A near miss may get more than 0.
    describe: Callable[[Any], Input] | None


@dataclass(frozen=True)
class Remark:
    """A check's own sentence."""

    text: str


@dataclass(frozen=True)
class WrongValue:
    call: str
    got: str
    expected: str


@dataclass(frozen=True)
class Crash:
    call: str
    raised: Raised
    # If a name is missing: a top-level statement that failed, and may have been its definition.
    left_out: tuple[Place, Raised] | None = None


@dataclass(frozen=True)
class Halted:
    call: str
    cause: Cause
    kept_asking: bool = False
    kept_printing: bool = False


@dataclass(frozen=True)
class BadSyntax:
    module: str
    kind: str
    text: str


@dataclass(frozen=True)
class NotStarted:
    part: str


@dataclass(frozen=True)
class OurFault:
    reason: str


Finding = Remark | WrongValue | Crash | Halted | BadSyntax | NotStarted | OurFault


@dataclass(frozen=True)
class Verdict:
    status: Status
    finding: Finding | None = None
    place: Place | None = None
    mistake: str | None = None
    hidden: bool = False  # The finding quotes a staff-only input.
    waiting_on: str | None = None  # An earlier part that fails, and may be the cause.
    replaced: tuple[str, ...] = ()  # Earlier parts that staff's retry took from the solutions.
    example: Example | None = field(default=None, compare=False)
    tried: Sequence[Tried] = field(default=(), compare=False)
    share: float = 0  # Of its marks, for a check that can be partly met.

    @property
    def is_failure(self) -> bool:
        return self.status in ("failed", "timeout", "crashed")

    @property
    def ran_out_of_steps(self) -> bool:
        return isinstance(self.finding, Crash) and self.finding.raised.is_a("TooManySteps")

    @property
    def is_settled(self) -> bool:
        return self.status in SETTLED


class Failure(AssertionError):
    """Raised in a check, to end it with any verdict but a pass."""

    def __init__(
        self,
        message: str,
        mistake: str | None = None,
        status: Status = "failed",
        finding: Finding | None = None,
        place: Place | None = None,
    ) -> None:
        self.message, self.mistake, self.status = message, mistake, status
        self.finding, self.place = finding, place
        self.example: Example | None = None

    def __str__(self) -> str:
        return self.message

    @property
    def verdict(self) -> Verdict:
        finding = self.finding or Remark(self.message)
        return Verdict(self.status, finding, self.place, self.mistake, example=self.example)
