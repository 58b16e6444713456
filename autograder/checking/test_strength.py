"""How good a student's tests are: the share of wrong changes to their own code that they catch."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from autograder.checking.check_run import run_once
from autograder.checking.collection import Check
from autograder.checking.student import Student
from autograder.checking.test_runs import TestEndings, TestRuns
from autograder.checking.verdicts import Halted, Remark, Verdict, WrongValue
from autograder.sandbox.runner import Runner
from autograder.source.edits import Edit, edits_of
from autograder.source.program import Program

_CHANGES, _MOST_TRIED, _MOST_LINES = 10, 80, 400


class Strength(NamedTuple):
    outcomes: TestEndings  # On the code as it is.
    caught: list[int]  # The line of each change.
    missed: list[int]


def strength_of(
    program: Program, part: str, tests: dict[str, str], checks: Sequence[Check], runner: Runner
) -> Strength:
    """Which wrong changes the tests catch, in a part that passes all its checks."""
    source = program.sources[part]
    with runner.isolated() as checking, runner.isolated() as testing:
        runs = TestRuns(program, part, tests, testing)
        strength = Strength(runs.first(source, explains=True), [], [])
        if any(outcome.status == "passed" for outcome in strength.outcomes.values()):
            for edit in islice(_wrong_changes(program, part, checks, checking), _CHANGES):
                is_caught = runs.catchers(runs.on(edit.applied(source)))
                (strength.caught if is_caught else strength.missed).append(edit.line)
    return strength


def _wrong_changes(
    program: Program, part: str, checks: Sequence[Check], runner: Runner
) -> Iterator[Edit]:
    """Each line in turn. A change that is harmless, or that any call would show, is no use."""
    by_line: dict[int, list[Edit]] = {}
    source, counted = program.sources[part], program.as_trial({})
    for edit in edits_of(program, part, part, range(_MOST_LINES)):
        by_line.setdefault(edit.line, []).append(edit)
    lines = sorted(by_line)
    spread = [line for start in range(3) for line in lines[start::3]]
    in_turn = (e for edits in zip_longest(*map(by_line.__getitem__, spread)) for e in edits if e)
    hangs = 0
    for edit in islice(in_turn, _MOST_TRIED):
        edited = counted.as_trial({part: edit.applied(source)})
        if edited.compiled[part] is None or hangs == 2:
            continue
        verdicts = (run_once(check, Student(runner, edited, part)) for check in checks)
        if failure := next((each for each in verdicts if not each.is_settled), None):
            hangs += isinstance(failure.finding, Halted)
            if _is_a_wrong_result(failure):
                yield edit


def _is_a_wrong_result(verdict: Verdict) -> bool:
    """A broken rule has a place, and is nothing that a test could see."""
    return isinstance(verdict.finding, WrongValue | Remark) and verdict.place is None
