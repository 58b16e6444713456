"""The functions in an assignment's activities.py: what they are given, and what they return."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from autograder.activities.arguments import check_arguments
from autograder.activities.picture import Picture
from autograder.activities.trial import Trial
from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.sandbox.runner import Runner
from autograder.source.program import Program


class Work(NamedTuple):
    """The student's code, ready to run. Each call is limited, but not their sum."""

    program: Program
    runner: Runner
    folder: Path | None = None  # The student's own. A browser has none.
    progress: TextIO | None = None  # Where a notebook shows a progress bar.

    def trial(self, *parts: str) -> Trial:
        return Trial(self.program, self.runner, *parts)

    def file(self, name: str) -> Path:
        """The student's copy of one of the assignment's files, or else ours."""
        if self.folder and (self.folder / name).is_file():
            return self.folder / name
        return self.program.assignment.folder / name


class Shown(NamedTuple):
    """The text stands in for the picture. With `adds_to_picture`, a notebook shows both."""

    text: str
    picture: Picture | None = None
    adds_to_picture: bool = False


class Turn(NamedTuple):
    """Where `play` stands after some moves. With no moves to choose from, it is over."""

    text: str
    moves: tuple[str, ...]
    picture: Picture | None = None


@dataclass(frozen=True)
class Activity:
    function: Callable[..., Shown]
    example: str
    settings: dict[str, Any]

    def __call__(self, work: Work, *arguments: Any, **options: Any) -> Shown:
        check_arguments(self.function, self.example, arguments, options, self.settings, skipped=1)
        return self.function(work, *arguments, **options)


def activity(example: str, **settings: Any) -> Callable[[Callable[..., Shown]], Activity]:
    """Lets students call a function that takes a Work, and then their own arguments.

    `example` is a right call. `settings` gives the type of each name that its ** may take.
    """
    return lambda function: Activity(function, example, settings)


def activities_of(assignment: Assignment) -> dict[str, Activity]:
    if not assignment.has_code("activities"):
        return {}
    names = vars(assignment.import_code("activities"))
    return {name: each for name, each in names.items() if isinstance(each, Activity)}


def function_of(assignment: Assignment, name: str) -> Any:
    """One that assignment.toml promises: `play`, or a command."""
    module = assignment.import_code("activities") if assignment.has_code("activities") else None
    if not hasattr(module, name):
        raise UsageError(f"{assignment.folder / 'activities.py'} has no function {name}.")
    return getattr(module, name)
