"""All that an assignment's own code may import from cardlab, and the hooks for pytest."""

import math
import sys
from collections.abc import Generator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from autograder.activities.activity import Shown, Turn, Work, activity
from autograder.activities.drawing import require_matplotlib, save_pictures
from autograder.activities.picture import Picture
from autograder.activities.trial import NotReady, Trial
from autograder.assignment import catalogue
from autograder.assignment.catalogue import Tables
from autograder.assignment.folder import Assignment
from autograder.checking.check_run import verdict_of, waiting
from autograder.checking.collection import (
    STUDENT,
    Check,
    GradingPlugin,
    check_of,
    in_order,
    pytest_pycollect_makemodule,
)
from autograder.checking.failures import why_not_runnable
from autograder.checking.student import Student
from autograder.checking.verdicts import Call, Crash, Failure, Input
from autograder.common import syntax
from autograder.common.errors import UsageError, suggestion
from autograder.common.escaping import counted, for_terminal
from autograder.common.text_files import read_toml
from autograder.sandbox.probes import Probe as probe
from autograder.sandbox.process import usable_cores
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Runner
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.sandbox.worker.chance import Tally
from autograder.sandbox.worker.lab import Lab, Plain
from autograder.sandbox.worker.watch import Report
from autograder.source import queries
from autograder.source.facts import written_code
from autograder.source.program import program_of
from autograder.source.solved import solved_names
from autograder.submission import load_submission
from autograder.submission.locate import course_for
from autograder.wording.messages import message_for

__all__ = [
    "Call", "Failure", "Input", "Lab", "NotReady", "Picture", "Plain", "Raised", "Report", "Shown",
    "Student", "Tables", "Tally", "Trial", "Turn", "UsageError", "Work", "activity", "constant",
    "counted", "for_terminal", "points", "probe", "pytest_pycollect_makemodule", "queries",
    "read_toml", "require_matplotlib", "save_pictures", "solution", "syntax", "usable_cores",
]  # fmt: skip


def _callers_assignment() -> Assignment:
    return Assignment.holding(Path(sys._getframe(2).f_globals["__file__"]).resolve())


def constant(name: str) -> Any:
    """A constant of the solutions, or one of the TEMPLATE_VALUES in cases/."""
    assignment = _callers_assignment()
    values = assignment.constants if name in assignment.constants else assignment.table("values")
    if name not in values:
        raise LookupError(f"there is no constant {name}. {suggestion(name, values)}")
    return values[name]


def solution() -> SimpleNamespace:
    """The solutions' public names, for cases/ to work out expected values with."""
    return solved_names(_callers_assignment())


def points(weight: float, style: bool = False) -> pytest.MarkDecorator:
    """A check's share of its part. `style` says that failing it cannot break a later part."""
    if type(weight) not in (int, float) or not 0 <= weight < math.inf:
        raise TypeError("@points needs a number, as in @points(1)")
    return pytest.mark.points(weight, style=style)


@pytest.fixture
def student(request: pytest.FixtureRequest) -> Student:
    """How a check calls the code under test."""
    return request.node.stash[STUDENT]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(weight, style=False): a check's share of its part")
    plugins = config.pluginmanager
    if not any(isinstance(each, GradingPlugin | _PlainPytest) for each in plugins.get_plugins()):
        plugins.register(_PlainPytest())


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> None:
    """No check is run on a part that is not started, or that Python cannot read."""
    student = pyfuncitem.stash.get(STUDENT, None)
    if student and (failure := why_not_runnable(student.program, student.part)):
        raise failure


class _PlainPytest:
    """Checks the work in the folder that holds pytest.ini."""

    def __init__(self) -> None:
        self._checks: dict[pytest.Item, Check] = {}
        self._failing_parts: dict[str, None] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        self._checks = {item: check for item in items if (check := check_of(item))}
        if not self._checks:
            return
        try:
            course = course_for(config.rootpath)
            program = program_of(load_submission(config.rootpath, course.assignment), course)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        runner: Runner = SubprocessRunner(course.limits)
        if config.getoption("usepdb", False) or config.getoption("trace", False):
            from autograder.sandbox.in_process import InProcessRunner

            runner = InProcessRunner()
        config.add_cleanup(runner.close)
        checks = in_order(
            [check for check in self._checks.values() if check.part in course.points],
            course.assignment,
        )
        remembered: dict[object, Any] = {}
        item_of = {check: item for item, check in self._checks.items()}
        for check in checks:
            item_of[check].stash[STUDENT] = Student(runner, program, check.part, {}, remembered)
        items[:] = [*map(item_of.__getitem__, checks), *(i for i in items if i not in self._checks)]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        try:
            return (yield)
        except Failure as error:
            failure = error
        check, student = self._checks[item], item.stash[STUDENT]
        if isinstance(failure.finding, Crash) and failure.finding.raised.original:
            raise failure.finding.raised.original  # The debugger opens in the student's code.
        verdict = verdict_of(failure, student)
        earlier = [p for p in student.program.rests_on(check.part) if p in self._failing_parts]
        if not check.is_style:
            self._failing_parts[check.part] = None
        if earlier and not why_not_runnable(student.program, check.part):
            verdict = waiting(verdict, earlier[0])
        program, advice = student.program, ""
        if verdict.mistake:
            code = written_code(program, check.part)
            advice = catalogue.advice(program.assignment, verdict.mistake, code)
        message = f"{message_for(verdict, program)}\n{advice}"
        pytest.fail(for_terminal(message.strip()), pytrace=False)
