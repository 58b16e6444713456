"""A quiz on one part that passes: its questions, and the run behind each."""

from itertools import islice

from autograder.checking.quiz import questions_about, steps_of
from autograder.checking.replay import Replay
from autograder.sandbox.runner import Runner
from autograder.source.program import Program
from autograder.wording.quiz import asked
from autograder.wording.traces import steps_text
from autograder.wording.tracing import with_keys

_QUESTIONS = 3


class Quiz:
    """Each `number` gives another set of questions, and the same one every time."""

    def __init__(self, program: Program, runner: Runner, part: str, number: int) -> None:
        self.part, self._program, self._runner = part, program, runner
        calls = program.assignment.table("quiz_calls")[part]
        with runner.isolated(has_budget=False) as own:
            found = questions_about(
                program, own, part, calls, str(number), lambda each: not each.is_for_oral(program)
            )
            self._questions = list(islice(found, _QUESTIONS))
        self.questions = [asked(question, program) for question in self._questions]

    def run_behind(self, place: int) -> tuple[Program, Replay]:
        """For a question about a changed line, the program has that change."""
        with self._runner.isolated(has_budget=False) as own:
            return steps_of(self._questions[place], self._program, own)

    def trace(self, place: int) -> str:
        program, replay = self.run_behind(place)
        return with_keys(steps_text(replay, program), replay, program)
