"""Running probes on a student's code for an activity, rather than for marks."""

from typing import TypeVar

from autograder.checking.failures import why_not_runnable
from autograder.checking.student import Student
from autograder.checking.verdicts import Failure
from autograder.common.escaping import for_terminal
from autograder.sandbox.probes import Probe
from autograder.sandbox.runner import Runner
from autograder.source.program import Program
from autograder.wording.messages import message_for

Seen = TypeVar("Seen")


class NotReady(Exception):
    """The student's code cannot do this yet. The message says why, and what to do."""


class Trial:
    """`parts` are those that the probes call."""

    def __init__(self, program: Program, runner: Runner, *parts: str) -> None:
        self._student, needed = (
            Student(runner, program, parts[0]),
            program.assignment.with_upstream(*parts),
        )
        if absent := [part for part in needed if part not in program.sources]:
            raise NotReady(f"This needs {', '.join(absent)}, which this folder does not have.")
        if missing := [part for part in needed if not program.is_started(part)]:
            raise NotReady(f"This runs on your own code. Still to do: {', '.join(missing)}.")
        for part in needed:
            if failure := why_not_runnable(program, part):
                raise self._not_ready(failure)

    def ask(self, probe: Probe[Seen], *arguments: object, call: str, allowance: float = 1) -> Seen:
        try:
            return self._student.run(probe, *arguments, call=call, allowance=allowance)
        except Failure as failure:
            raise self._not_ready(failure) from None

    def _not_ready(self, failure: Failure) -> NotReady:
        message = message_for(failure.verdict, self._student.program)
        return NotReady(f"{for_terminal(message)}\nChecking that part will say more.")
