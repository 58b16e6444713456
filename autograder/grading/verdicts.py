"""What a check found, as data. The sentences are made later, in feedback/messages.py."""

from dataclasses import dataclass
from typing import Literal

from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Cause
from autograder.source.program import Place

Status = Literal["passed", "skipped", "failed", "todo", "waiting", "timeout", "crashed", "error"]
SETTLED = ("passed", "skipped")  # The statuses that leave a student nothing to do.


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

    def __str__(self) -> str:
        return self.message

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.status, self.finding or Remark(self.message), self.place, self.mistake)
