"""What a check imports, and the hooks that let plain `pytest` run the checks on a folder."""

from collections.abc import Generator
from typing import Any

import pytest

from autograder.assignment import catalogue
from autograder.assignment.catalogue import constant
from autograder.common.errors import UsageError
from autograder.common.escaping import for_terminal
from autograder.feedback.messages import message_for
from autograder.grading.check_run import verdict_of, waiting
from autograder.grading.collection import STUDENT, Check, GradingPlugin, check_of, in_order
from autograder.grading.failures import why_not_runnable
from autograder.grading.student import Student
from autograder.grading.verdicts import Call, Crash, Failure
from autograder.sandbox.probes import Probe as probe
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Runner
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.sandbox.worker.chance import Tally
from autograder.sandbox.worker.lab import Lab, Plain
from autograder.sandbox.worker.watch import Report
from autograder.source.program import program_of
from autograder.submission import load_submission
from autograder.submission.locate import course_for

__all__ = [
    "Call", "Failure", "Lab", "Plain", "Raised", "Report", "Student", "Tally", "constant",
    "points", "probe",
]  # fmt: skip


def points(weight: float, style: bool = False) -> pytest.MarkDecorator:
    """A check's share of its part. `style` says that failing it cannot break a later part."""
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
            program = program_of(load_submission(config.rootpath), course)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        runner: Runner = SubprocessRunner(course.limits)
        if config.getoption("usepdb", False) or config.getoption("trace", False):
            from autograder.sandbox.in_process import InProcessRunner

            runner = InProcessRunner()
        config.add_cleanup(runner.close)
        checks = in_order([check for check in self._checks.values() if check.part in course.points])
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
        advice = catalogue.mistakes()[verdict.mistake] if verdict.mistake else ""
        message = f"{message_for(verdict, student.program)}\n{advice}"
        pytest.fail(for_terminal(message.strip()), pytrace=False)
