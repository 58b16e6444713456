"""Runs a part's checks on patches, and counts the work that this takes."""

from typing import NamedTuple

from autograder.checking.check_run import CheckRun, HiddenCases, Verdicts, run_once
from autograder.checking.collection import Check
from autograder.checking.student import Student
from autograder.checking.verdicts import Crash, Verdict
from autograder.sandbox.runner import Runner
from autograder.source.patches import Patch
from autograder.source.program import Program

# Work is counted in steps of the student's code. These are what other things cost, in such steps.
_WORK_OF_A_REQUEST, _WORK_OF_A_SYMBOL, _CHARACTERS_FOR_A_STEP = 2_500, 6, 8
_MOST_HANGS = 3  # Of those that no count stopped. Each costs a whole time limit.
_MOST_PROOFS = 6


class Test(NamedTuple):
    check: Check
    is_hidden: bool


Failures = dict[Test, Verdict]  # In the order of the checks, with those on hidden cases last.


def headway(verdict: Verdict) -> float:
    """How near a check has come to passing, from 0 to 1."""
    if verdict.is_settled:
        return 1
    if count := sum(len(each.cases) for each in verdict.tried):
        return 0.9 * sum(sum(each.rightness) for each in verdict.tried) / count
    has_crashed = verdict.status != "failed" or isinstance(verdict.finding, Crash)
    return 0 if has_crashed else 0.1


def shortfall(failures: Failures) -> float:
    """How far these are from passing, in checks. Hidden cases count only once the rest pass."""
    return sum((1 - headway(v)) * (0.05 if t.is_hidden else 1) for t, v in failures.items())


class Trials:
    """Use it in a `with` block."""

    def __init__(
        self,
        program: Program,
        runner: Runner,
        verdicts: Verdicts,
        hidden: HiddenCases | None = None,
    ) -> None:
        self._verdicts = {c: v for c, v in verdicts.items() if c.id not in program.course.waived}
        self.program, self.part = program, next(iter(verdicts)).part
        self.unchanged = Patch(program.sources)
        self.runner = runner.isolated(has_budget=False)
        self._budgeted, self._hidden = runner, hidden or {}
        self._counted = program.as_trial({})
        self._tests = [Test(check, False) for check in self._verdicts]
        self._tests += [
            Test(check, True) for check in self._verdicts if self._hidden.get(self.part)
        ]
        self._order = list(self._tests)  # The test that stopped one patch may well stop the next.
        self._without_cases: set[Check] = set()
        self._work = self._hangs = self._proofs = 0

    def __enter__(self) -> "Trials":
        return self

    def __exit__(self, *_: object) -> None:
        self.runner.close()

    @property
    def work(self) -> int:
        return self._work + self.runner.steps + self.runner.requests * _WORK_OF_A_REQUEST

    @property
    def has_given_up(self) -> bool:
        return self._hangs >= _MOST_HANGS or self._proofs >= _MOST_PROOFS

    def charge(self, work: int) -> None:
        self._work += work

    def program_for(self, patch: Patch) -> Program:
        for source in patch.sources.values():
            symbols = sum(map(source.count, ",.([=+-*"))  # Code has far more than a docstring.
            self.charge(symbols * _WORK_OF_A_SYMBOL + len(source) // _CHARACTERS_FOR_A_STEP)
        return self._counted.as_trial(patch.sources)

    def first_failures(self) -> Failures:
        """Those of the student's own code, judged as a patch's are, so that the two compare."""
        failures = {}
        for check, verdict in self._verdicts.items():
            if not verdict.is_settled:
                test = Test(check, verdict.hidden)
                is_costly = verdict.status in ("timeout", "crashed")
                again = verdict if is_costly else self.verdict(self._counted, test)
                failures[test] = verdict if again.is_settled else again
        return {test: failures[test] for test in self._tests if test in failures}

    def verdict(self, program: Program, test: Test) -> Verdict:
        check = test.check
        if test.is_hidden and check in self._without_cases:
            return Verdict("passed")
        tables = self._hidden.get(self.part, {})
        student = Student(self.runner, program, self.part, tables if test.is_hidden else {})
        verdict = run_once(check, student)
        if verdict.status == "passed" and student.cases_used.isdisjoint(tables):
            self._without_cases.add(check)
        if verdict.status in ("timeout", "crashed"):
            self._hangs += 1
        return verdict

    def failures(
        self, program: Program, most: int, known: Failures | None = None, is_patient: bool = False
    ) -> Failures:
        """It stops at one more than `most`. `known` has verdicts that this program has had.

        Code that only takes too many steps is given the benefit of the doubt, if it passes some
        other test, or if we are told to be patient with its loops.
        """
        failures: Failures = {}
        doubtful: Failures = {}
        has_passed = False
        for test in sorted(self._order, key=lambda each: each.is_hidden and bool(most)):
            if test.is_hidden and any(not each.is_hidden for each in failures):
                break
            verdict = (known or {}).get(test) or self.verdict(program, test)
            if verdict.is_settled:
                has_passed |= not test.is_hidden
            elif _was_cut_short(verdict, is_patient) and (has_passed or is_patient or not doubtful):
                doubtful[test] = verdict
            else:
                failures[test] = verdict
                if len(failures) > most or self.has_given_up:
                    self._order.sort(key=lambda each: each != test)
                    break
        if failures or not (has_passed or is_patient):
            failures |= doubtful
        return {test: failures[test] for test in self._tests if test in failures}

    def passes(self, patch: Patch) -> bool:
        program = self.program_for(patch)
        is_python = all(program.compiled[module] is not None for module in patch.sources)
        return is_python and not self.failures(program, 0)

    def proves(self, patch: Patch) -> bool:
        """Every check, exactly as if the student had handed this in."""
        checks = list(self._verdicts)
        with self._budgeted.isolated() as fresh:
            run = CheckRun(self.program.with_modules(patch.sources), fresh, checks, self._hidden)
            failure = next((v for v in map(run.verdict, checks) if not v.is_settled), None)
        self._proofs += 1
        if failure and failure.status in ("timeout", "crashed"):
            self._hangs += 1
        return failure is None


def _was_cut_short(verdict: Verdict, is_patient: bool) -> bool:
    is_long = isinstance(verdict.finding, Crash) and verdict.finding.raised.is_a("TooManyLines")
    return verdict.ran_out_of_steps or (is_patient and is_long)
