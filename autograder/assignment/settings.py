"""A course's settings, as data: what is assigned, what it is worth, the limits and deadlines."""

from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from autograder.assignment.folder import Assignment
from autograder.assignment.parts import TESTS, WRITTEN
from autograder.common.errors import UsageError, suggestion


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
    assignment: Assignment
    title: str
    points: dict[str, float]  # Of each assigned part.
    provided: tuple[str, ...] = ()
    question_points: dict[int, float] = field(default_factory=dict)  # Of each that is asked.
    seed: str | None = None  # Chooses the hidden inputs. Staff's commands make one if none is set.
    limits: Limits = Limits()
    deadline: Deadline = field(default_factory=Deadline)
    slip_credit: float = 0.5
    tests_points: float = 0
    rules: dict[str, bool] = field(default_factory=dict)  # The choices that the assignment offers.
    waived: tuple[str, ...] = ()  # Ids of checks.
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # By the hand-in's id.
    stages: tuple[Stage, ...] = ()
    stage: Stage | None = None  # The one that is being graded.

    def at_stage(self, name: str | None) -> "Course":
        """This course with only that stage's parts marked, and with that stage's deadline."""
        if name is None:
            return self
        for stage in self.stages:
            if stage.name.casefold() == name.casefold():
                deadline = replace(self.deadline, due=stage.due, extensions=stage.extensions)
                written = self.question_points if WRITTEN in stage.parts else {}
                return replace(self, stage=stage, deadline=deadline, question_points=written)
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
        return [part for part in self.points if part in self.assignment.tested]

    @property
    def marked(self) -> dict[str, float]:
        """The points of all that `grade` marks: the parts, and perhaps the student's tests."""
        whole = self.points | ({TESTS: self.tests_points} if self.tests_points else {})
        return {name: n for name, n in whole.items() if not self.stage or name in self.stage.parts}

    @property
    def questions(self) -> tuple[int, ...]:
        return tuple(self.question_points)

    @property
    def has_experiment(self) -> bool:
        is_written = self.assignment.table("exercises")["has_experiment"]
        return bool(is_written) and self.includes(*self.assignment.description.experiment.needs)

    @property
    def can_play(self) -> bool:
        play = self.assignment.description.play
        return bool(play.title) and self.includes(*play.needs)

    @property
    def notebook_with_questions(self) -> str:
        return "experiment" if self.has_experiment else "lab"

    @property
    def texts_table(self) -> str:
        """The table with the modules as they are handed out. Docstrings may follow the rules."""
        return ".".join(["texts", *sorted(name for name in self.rules if self.rules[name])])

    def starter(self, part: str) -> str:
        return str(self.assignment.table(self.texts_table)["starters"][part])

    def given_modules(self) -> dict[str, str]:
        """Those that grading takes from our own copy: the given ones and the provided parts."""
        solved = self.assignment.table(self.texts_table)["solved"]
        names = [name for name, needs in self.assignment.given.items() if self.includes(*needs)]
        return {name: solved[name] for name in (*names, *self.provided)}

    def path_of(self, module: str) -> str:
        return f"{self.assignment.package}/{module}.py"

    def includes(self, *parts: str) -> bool:
        return all(part in self.points or part in self.provided for part in parts)
