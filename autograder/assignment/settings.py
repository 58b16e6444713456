"""A course's settings, as data: what is assigned, what it is worth, the limits and deadlines."""

from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from autograder.assignment.parts import PARTS, QUESTIONS, TESTED, TESTS
from autograder.common.errors import UsageError, suggestion

WRITTEN = "written"  # The written questions, as a stage names them.


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 2.0
    wait_seconds: float = 5.0
    submission_seconds: float = 22.0
    memory_mb: float = 256
    output_mb: float = 100
    file_mb: float = 10


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    zone: tzinfo | None = None
    percent_per_day: float = 0
    max_percent: float = 100
    grace_minutes: float = 0
    extensions: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    name: str
    parts: tuple[str, ...]  # Perhaps with WRITTEN and TESTS.
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Course:
    title: str = "Blackjack lab"
    points: dict[str, float] = field(default_factory=lambda: {n: PARTS[n].points for n in PARTS})
    provided: tuple[str, ...] = ()
    written_points: float = 5
    seed: str | None = None  # Chooses the hidden inputs. Staff's commands make one if none is set.
    limits: Limits = Limits()
    deadline: Deadline = field(default_factory=Deadline)
    slip_credit: float = 0.5
    tests_points: float = 0
    aces_may_count_one: bool = False
    waived: tuple[str, ...] = ()  # Ids of checks.
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # By the hand-in's id.
    stages: tuple[Stage, ...] = ()
    stage: Stage | None = None  # The one that is being graded.

    def at_stage(self, name: str | None) -> "Course":
        """With only that stage's parts marked, and its own deadline."""
        if name is None:
            return self
        for stage in (each for each in self.stages if each.name.casefold() == name.casefold()):
            deadline = replace(self.deadline, due=stage.due, extensions=stage.extensions)
            written = self.written_points * (WRITTEN in stage.parts)
            return replace(self, stage=stage, deadline=deadline, written_points=written)
        names = [stage.name for stage in self.stages]
        advice = suggestion(name, names) if names else "The course's settings have no [[stage]]."
        raise UsageError(f"There is no stage called {name!r}. {advice}")

    @property
    def due_dates(self) -> list[str]:
        """A sentence for each deadline."""
        dues = [(f"{s.name} ({', '.join(s.parts)}) is due", s.due) for s in self.stages]
        dues = dues if any(due for _, due in dues) else [("Due", self.deadline.due)]
        return [f"{what} {due:%A %d %B %Y, %H:%M (%Z)}." for what, due in dues if due]

    @property
    def assigned(self) -> list[str]:
        return list(self.points)

    @property
    def tested(self) -> list[str]:
        return [part for part in self.points if part in TESTED]

    @property
    def marked(self) -> dict[str, float]:
        """The points of all that `grade` marks: the parts, and perhaps the student's tests."""
        whole = self.points | ({TESTS: self.tests_points} if self.tests_points else {})
        return {name: n for name, n in whole.items() if not self.stage or name in self.stage.parts}

    @property
    def questions(self) -> tuple[int, ...]:
        return QUESTIONS if self.written_points else ()

    @property
    def has_experiment(self) -> bool:
        return self.includes("reader", "simple_shuffle", "fisher_yates", "game")

    def includes(self, *parts: str) -> bool:
        return all(part in self.points or part in self.provided for part in parts)
