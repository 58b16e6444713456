"""The pytest side: what a check imports, collection, and plain `pytest` in a student's folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from autograder import catalogue
from autograder.client import Client
from autograder.errors import GraderFault, UsageError
from autograder.explain import Failure
from autograder.parts import PARTS
from autograder.probes import Probe as probe
from autograder.replies import Raised
from autograder.safe_text import for_terminal
from autograder.sitting import Check, Sitting
from autograder.student import Student
from autograder.submission import load_submission
from autograder.workplace import course_for, program_of

__all__ = ["Failure", "Raised", "Student", "points", "probe"]

_SITTING = pytest.StashKey[Sitting]()
_MARKER = "points(weight, style=False): a check's share of its part's marks"


def points(weight: float, style: bool = False) -> pytest.MarkDecorator:
    """A check's share of its part. `style` says that failing it cannot break a later part."""
    return pytest.mark.points(weight, style=style)


def check_of(item: pytest.Item) -> Check | None:
    marker = item.get_closest_marker("points")
    if marker is None or not isinstance(item, pytest.Function):
        return None
    part = item.path.stem.removeprefix("test_")
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if part not in PARTS or not set(item.fixturenames) <= {"student", *parameters}:
        raise GraderFault(f"{item.name} must be in test_<part>.py, and use no fixture but student")
    title = (item.function.__doc__ or item.name).strip().splitlines()[0]
    identity = f"{part}.{item.name.removeprefix('test_')}"
    function = partial(item.function, **parameters)
    return Check(identity, part, title, marker.args[0], marker.kwargs["style"], function)


@cache
def collect_checks() -> list[Check]:
    """Have pytest collect once. Calling its items directly then costs next to nothing."""
    items: list[pytest.Item] = []
    errors: list[str] = []

    class Collector:
        def pytest_configure(self, config: pytest.Config) -> None:
            config.addinivalue_line("markers", _MARKER)

        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.failed:
                errors.append(report.longreprtext.splitlines()[-1])

        def pytest_collection_finish(self, session: pytest.Session) -> None:
            items.extend(session.items)

    unused = "cacheprovider capture faulthandler logging junitxml doctest unittest terminal"
    arguments = [str(catalogue.CHECKS), "--collect-only", "--noconftest", "-c", os.devnull]
    arguments += ["--rootdir", str(catalogue.CHECKS), *(f"-pno:{name}" for name in unused.split())]
    with _apart_from_the_users_pytest():
        code = pytest.main(arguments, [Collector()])
    if errors or code != 0:
        raise GraderFault(f"the checks could not be loaded: {'; '.join(errors) or code}")
    return _in_order([check for check in map(check_of, items) if check])


@contextmanager
def _apart_from_the_users_pytest() -> Iterator[None]:
    environment, path = dict(os.environ), list(sys.path)
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", PYTEST_PLUGINS="")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(environment)
        sys.path[:] = path


def _in_order(checks: list[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: list(PARTS).index(check.part))


# What follows serves plain `pytest`, through checks/conftest.py.


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", _MARKER)


@pytest.fixture
def student() -> None:
    """Declared for pytest's sake: pytest_pyfunc_call supplies the real one."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    folder = Path(config.rootpath)
    try:
        course, submission = course_for(folder), load_submission(folder)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    ours = {item: check for item in items if (check := check_of(item))}
    checks = _in_order([check for check in ours.values() if check.part in course.points])
    item_of = {check.id: item for item, check in ours.items()}
    items[:] = [item_of[check.id] for check in checks] + [i for i in items if i not in ours]

    program = program_of(submission, course)
    if config.getoption("usepdb") or config.getoption("trace"):
        from autograder.debugging import InProcessClient

        client: Client = InProcessClient(program, course.limits)
    else:
        client = Client(program, course.limits)
    config.add_cleanup(lambda: client.__exit__())
    config.stash[_SITTING] = Sitting(client, checks)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Any:
    check = check_of(pyfuncitem)
    if check is None:
        return None
    sitting = pyfuncitem.config.stash[_SITTING]
    if pyfuncitem.config.getoption("usepdb"):
        return sitting.run(check)  # The debugger wants the exception itself.
    verdict = sitting.verdict_or_waiting(check)
    if verdict.status != "passed":
        advice = catalogue.mistakes()[verdict.mistake] if verdict.mistake else ""
        pytest.fail(for_terminal(f"{verdict.message}\n{advice}".strip()), pytrace=False)
    return True
