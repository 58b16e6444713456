"""Runs a student's own tests on versions of one part, to see which versions they catch."""

import ast
import re
from typing import Any, NamedTuple

from autograder.common import syntax
from autograder.common.errors import GraderFault
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import MALFORMED
from autograder.sandbox.runner import Request, Runner, Stopped
from autograder.sandbox.sent_modules import pytest_modules
from autograder.sandbox.worker.lab import Lab
from autograder.source import queries
from autograder.source.program import Program

_MOST_ROUNDS = 1_000_000  # Of all `while` loops, in one test.
_MOST_STOPS = 6
_ASSERTING = ("raises", "fail", "warns")


class TestEnding(NamedTuple):
    status: str  # passed, skipped, failed, crashed or stopped
    error: str = ""
    line: int = 0
    is_lacking: bool = False  # It needs something that the WASI sandbox does not have.


TestEndings = dict[str, TestEnding]  # By pytest's id, such as test_stack.py::test_pop[2].


@Probe
def on_the_tests(lab: Lab, *arguments: Any) -> Any:
    return lab.run_tests(*arguments)


class TestRuns:
    """`tests` are modules by name, with any helpers."""

    __test__ = False

    def __init__(self, program: Program, part: str, tests: dict[str, str], runner: Runner) -> None:
        self.program, self.part, self._runner = program, part, runner
        self._files = {f"{name}.py": _counting_rounds(source) for name, source in tests.items()}
        self._asserting = _asserting_functions(tests)
        self._left_out: list[str] = []
        self.needs_more_than_the_sandbox = False

    def first(self, source: str, explains: bool = False) -> TestEndings:
        """Run the tests on a correct version. Those that do not pass are left out of later runs."""
        self._left_out = []
        outcomes = self.on(source, explains)
        self.needs_more_than_the_sandbox |= any(each.is_lacking for each in outcomes.values())
        self._left_out = [test for test, outcome in outcomes.items() if outcome.status != "passed"]
        return outcomes

    def catchers(self, outcomes: TestEndings) -> set[str]:
        """The tests that caught this version. A crash or a hang counts only if the test asserts."""
        return {
            test
            for test, (status, *_) in outcomes.items()
            if status == "failed" or (status in ("crashed", "stopped") and self.asserts(test))
        }

    def asserts(self, test: str) -> bool:
        return function_of(test) in self._asserting

    def on(self, source: str, explains: bool = False) -> TestEndings:
        """Run the tests with this source in place of the part's module."""
        program, stopped = self.program.with_modules({self.part: source}), TestEndings()
        program.is_trial = True
        while len(stopped) < _MOST_STOPS:
            try:
                return self._run(program, [*self._left_out, *stopped], explains) | stopped
            except Stopped as stop:
                if stop.progress.doing in ("", *stopped):
                    break
                stopped[stop.progress.doing] = TestEnding("stopped")
        return stopped

    def _run(self, program: Program, left_out: list[str], explains: bool) -> TestEndings:
        def ask(sent: bytes) -> Any:
            case = sent, self._files, left_out, explains, _MOST_ROUNDS
            return self._runner.run(Request(program, self.part, on_the_tests, [case], 2))[0]

        if (seen := ask(b"")) is None and (seen := ask(pytest_modules())) is None:
            raise GraderFault("pytest could not be started in a worker")
        try:
            return {
                str(test): TestEnding(str(status), str(error), int(line), bool(is_lacking))
                for test, (status, error, line, is_lacking) in seen.items()
            }
        except (*MALFORMED, AttributeError):  # The tests have broken pytest itself.
            return {}


def _counting_rounds(source: str) -> str:
    return re.sub(r"(?m)^([ \t]*while)\b(?!.*:=)", r"\1 __one_more_round__() and ", source)


def function_of(test: str) -> str:
    return test.partition("[")[0].rpartition("::")[2]


def _asserting_functions(modules: dict[str, str]) -> set[str]:
    """Those that assert something which could be false, or call one that does."""
    trees = (top for source in modules.values() for top in syntax.body_of(source))
    functions = [n for top in trees for n in ast.walk(top) if isinstance(n, syntax.Function)]
    found = {each.name for each in functions if any(map(_is_assertion, ast.walk(each)))}
    for _ in range(3):
        found |= {f.name for f in functions if found & {*map(queries.called_name, ast.walk(f))}}
    return found


def _is_assertion(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return any(isinstance(each, ast.Name) for each in ast.walk(node.test))
    name = queries.called_name(node)
    return name in _ASSERTING or name.startswith("assert")
