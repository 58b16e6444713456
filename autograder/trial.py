"""Running probes on a student's code for play and experiment, rather than for marks."""

from typing import Any

from autograder.client import Client
from autograder.course import Limits
from autograder.explain import Failure, from_syntax_error
from autograder.parts import with_upstream
from autograder.probes import Probe
from autograder.program import Program
from autograder.resources import COMMAND
from autograder.safe_text import for_terminal
from autograder.student import Student


class NotReady(Exception):
    """The student's code cannot do this yet. The message says why, and what to do."""


class Trial(Client):
    """Use in a `with` block. `parts` are those that the probes call."""

    def __init__(self, program: Program, limits: Limits, *parts: str) -> None:
        if absent := [part for part in with_upstream(*parts) if part not in program.sources]:
            raise NotReady(f"This needs {', '.join(absent)}, which this folder does not have.")
        if missing := [part for part in with_upstream(*parts) if not program.is_started(part)]:
            raise NotReady(f"This runs on your own code. Still to do: {', '.join(missing)}.")
        for part in with_upstream(*parts):
            if error := program.syntax_error(part):
                raise _not_ready(from_syntax_error(program, part, error))
        super().__init__(program, limits)
        self._part = parts[0]

    def __enter__(self) -> "Trial":
        return self

    def ask(self, probe: Probe, *arguments: Any, call: str, allowance: float = 1) -> Any:
        try:
            return Student(self, self._part).run(probe, *arguments, call=call, allowance=allowance)
        except Failure as failure:
            raise _not_ready(failure) from None


def _not_ready(failure: Failure) -> NotReady:
    return NotReady(f"{for_terminal(failure.message)}\n`{COMMAND} check` will say more.")
