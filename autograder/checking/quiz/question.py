"""A question about a student's own code, and what it is made from."""

import ast
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Literal, NamedTuple

from autograder.checking.quiz.runs import Run, runs_of
from autograder.common import syntax
from autograder.sandbox.runner import Runner
from autograder.source.edits import Edit
from autograder.source.faults.fault import Reading, written_functions
from autograder.source.program import Program
from autograder.source.watched import watched

Kind = Literal["value", "rounds", "runs", "never-runs", "which-call", "which-change"]
_UNPREDICTABLE = ("id", "hash", "time")
_OTHER_SEEDS = range(1, 9)


class Question(NamedTuple):
    kind: Kind
    part: str
    code: str  # What is run. With "which-call", it is the start that all the choices share.
    line: int
    functions: tuple[int, ...]  # The `def` line of each that is shown.
    choices: tuple[str, ...]
    right: int  # Its place among the choices.
    details: dict[str, object]  # For the wording.
    weight: float = 1
    draws: tuple[str, ...] = ()  # Those of its random generator, if the answer needs them.
    change: Edit | None = None

    @property
    def whole_code(self) -> str:
        """What to step through."""
        ending = self.choices[self.right] if self.kind == "which-call" else ""
        return f"{self.code}\n{ending}".strip()

    def is_for_oral(self, program: Program) -> bool:
        """Half of all questions are kept for staff, so that no quiz can ever show those."""
        line = program.line((self.part, self.line))
        code = [syntax.text_of(node) for node in syntax.body_of(self.code)]
        about = self.change.text.strip() if self.change else f"{self.kind} {code} {line}"
        return zlib.crc32(about.encode("utf-8", "replace")) & 256 == 0


class Material:
    """A part that passes, with its runs of some pieces of code."""

    def __init__(self, program: Program, runner: Runner, part: str, codes: Sequence[str]) -> None:
        self.program, self.runner, self.part, self._codes = program, runner, part, codes
        self.functions = written_functions(program, part)
        self.plain = program.as_trial({})

    @cached_property
    def _watched(self) -> Program:
        definitions = {each.function.lineno for each in self.functions}
        return self.plain.as_trial(
            {self.part: watched(self.program.sources[self.part], definitions)}
        )

    @cached_property
    def runs(self) -> list[Run]:
        """Those that use the part, and that end just as they do when nobody watches."""
        if not self.functions:
            return []
        plain = [run for run in runs_of(self.plain, self.runner, self.part, self._codes) if run]
        seen = runs_of(self._watched, self.runner, self.part, [run.code for run in plain])
        pairs = zip(seen, plain, strict=True)
        return [run for run, other in pairs if run and run.counts and run.result == other.result]

    @cached_property
    def with_other_draws(self) -> dict[str, list[Run | None]]:
        """By the code. Only code that makes a generator is tried with many seeds."""
        found: dict[str, list[Run | None]] = {run.code: [] for run in self.runs}
        for shift in _OTHER_SEEDS:
            codes = [run.code for run in self.runs if run.draws or shift == 1]
            again = runs_of(self._watched, self.runner, self.part, codes, shift)
            for code, run in zip(codes, again, strict=True):
                found[code].append(run)
        return found

    def is_steady(self, run: Run) -> bool:
        """Does it go the same way whatever is drawn?"""
        others = self.with_other_draws[run.code]
        return all(other and other._replace(draws=run.draws) == run for other in others)

    def draws_to_tell(self, run: Run) -> tuple[str, ...] | None:
        """None if the run cannot be followed on paper, even with its draws."""
        if self.is_steady(run):
            return ()
        return run.draws if run.draws and all(each.isdecimal() for each in run.draws) else None

    @cached_property
    def statements(self) -> dict[int, tuple[Reading, ast.stmt]]:
        """By their lines, where a line starts just one."""
        found = [
            (reading, node)
            for reading in self.functions
            if reading.reads.keys().isdisjoint(_UNPREDICTABLE)
            for node in reading.statements
            if not syntax.is_docstring(node)
        ]
        on_line = Counter(node.lineno for _, node in found)
        return {node.lineno: (r, node) for r, node in found if on_line[node.lineno] == 1}

    def function_at(self, line: int) -> int:
        """Its `def` line."""
        around = (each.function for each in self.functions)
        return next((f.lineno for f in around if f.lineno <= line <= (f.end_lineno or 0)), 0)

    def functions_for(self, run: Run, line: int) -> tuple[int, ...]:
        """Those that have run by the time that this line's function is done with.

        The earlier ones are needed too, since they have made the object that it works on.
        """
        wanted = self.function_at(line)
        groups = [set(map(self.function_at, each)) for each in run.lines]
        last = max(at for at, group in enumerate(groups) if wanted in group)
        return tuple(sorted(set[int]().union(*groups[: last + 1]) - {0}))

    def only_sets_up(self, question: Question) -> bool:
        """Does its line run only in code that a trace hides?"""
        hidden = tuple(self.program.assignment.description.traces.setting_up)
        run = next(each for each in self.runs if each.code == question.whole_code)
        starts = (run.code.split("\n")[node.lineno - 1] for node in syntax.body_of(run.code))
        function = self.function_at(question.line)
        return all(
            start.startswith(hidden)
            for start, lines in zip(starts, run.lines, strict=False)
            if function in map(self.function_at, lines)
        )

    def interest(self, line: int) -> float:
        """A part's idea is in its loops and branches, and seldom in a getter."""
        reading, _ = self.statements[line]
        loops = [n for n in reading.statements if isinstance(n, ast.For | ast.While)]
        tests = sum(isinstance(n, ast.If | ast.IfExp) for n in reading.nodes)
        is_in_a_loop = any(loop.lineno <= line <= (loop.end_lineno or 0) for loop in loops)
        return min(1 + 2 * len(loops) + tests, 4) * (2 if is_in_a_loop else 1)


def with_others(
    right: str, wrong: Iterable[str], rng: Random
) -> tuple[tuple[str, ...], int] | None:
    """Three or four different choices, and the place of the right one. The likeliest come first."""
    others = [each for each in dict.fromkeys(wrong) if each != right][:3]
    if len(others) < 2:
        return None
    choices = [right, *others]
    rng.shuffle(choices)
    if all(each.removeprefix("-").isdecimal() for each in choices):
        choices.sort(key=int)
    return tuple(choices), choices.index(right)
