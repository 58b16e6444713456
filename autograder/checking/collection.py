"""One pytest session collects the checks, and then runs each as often as it is asked to.

pytest has no public way to keep a session open or to run a test twice. The private calls here
are the ones that its own `pytester` and the pytest-rerunfailures plugin make.
"""

import io
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType

import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from autograder.assignment import catalogue
from autograder.assignment.description import FILE_NAME
from autograder.assignment.folder import Assignment
from autograder.checking.failures import why_not_runnable
from autograder.checking.student import Student
from autograder.common.errors import UsageError

STUDENT = pytest.StashKey[Student]()
_UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception "
    "warnings"
)


@dataclass(frozen=True, eq=False)
class Check:
    id: str
    part: str
    title: str
    points: float  # Its weight among its part's checks.
    is_style: bool = False  # Failing it cannot make a later part fail.
    function: Callable[[Student], None] = lambda _: None
    is_plain: bool = True  # Otherwise pytest comes first, since it may skip the check.
    place: str = ""  # Its file and line, for its author.

    def run(self, student: Student) -> None:
        """Raises whatever ends it."""
        if self.is_plain and (failure := why_not_runnable(student.program, self.part)):
            raise failure
        with redirect_stdout(io.StringIO()):
            self.function(student)


def _through_pytest(item: pytest.Function, student: Student) -> None:
    """With its marks and fixtures."""
    item.stash[STUDENT] = student
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)


def _is_among_checks(path: Path) -> bool:
    return path.parent.name == "checks" and (path.parents[1] / FILE_NAME).is_file()


class _ChecksModule(pytest.Module):
    def _getobj(self) -> ModuleType:
        """As a module of the assignment, so that it can import the helpers beside it."""
        path = self.path.resolve()
        return Assignment.holding(path).import_code(f"checks.{path.stem}")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Module | None:
    if _is_among_checks(module_path):
        return _ChecksModule.from_parent(parent, path=module_path)
    return None


def check_of(item: pytest.Item) -> Check | None:
    """The check that this test is. None for any other test, such as a student's own."""
    if not isinstance(item, pytest.Function) or not isinstance(
        item.getparent(pytest.Module), _ChecksModule
    ):
        return None
    assignment = Assignment.holding(item.path.resolve())
    place = f"{item.path}, line {item.function.__code__.co_firstlineno}"
    if (part := item.path.stem.removeprefix("test_")) not in assignment.parts:
        raise UsageError(f"{place}: this file is not named after a part, as test_<part>.py.")
    title = (item.function.__doc__ or item.name).strip().splitlines()[0]
    title = catalogue.filled_in(assignment, title)
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    identity = ".".join([part, *classes, item.name.removeprefix("test_")])
    # Without @points it is run and reported, but we cannot guess what it is worth.
    marker = item.get_closest_marker("points") or pytest.mark.points(0, style=True).mark
    weight, is_style = marker.args[0], marker.kwargs.get("style", False)
    marks = {mark.name for mark in item.iter_markers()}
    is_plain = (
        not classes and marks <= {"points"} and {*item.fixturenames} == {"student", "request"}
    )
    is_plain &= item.obj.__code__.co_argcount == 1
    # With no other mark or fixture, calling it directly is the same, and much faster.
    function = item.obj if is_plain else partial(_through_pytest, item)
    return Check(identity, part, title, weight, is_style, function, is_plain, place)


def in_order(checks: list[Check], assignment: Assignment) -> list[Check]:
    return sorted(checks, key=lambda check: list(assignment.parts).index(check.part))


class GradingPlugin:
    """Runs a test, and lets the exception that ends it through."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self._endings: list[BaseException] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = report.longreprtext.splitlines()[-1]
            self.errors.append(last_line.rpartition("UsageError: ")[2].removeprefix("E   "))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
        if report.skipped and hasattr(report, "wasxfail"):
            error = pytest.skip.Exception(report.wasxfail)
        self._endings += [] if report.passed else [error]
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        self._endings.clear()
        runtestprotocol(item, log=False)
        if self._endings:
            raise self._endings[0]
        return True


@cache
def collect_checks(assignment: Assignment) -> list[Check]:
    plugin, folder = GradingPlugin(), assignment.folder / "checks"
    if not folder.is_dir():
        raise UsageError(f"The assignment has no checks: write them in {folder}.")
    # With its own settings file and root, pytest looks at no folder above the checks.
    arguments = [str(folder), "-c", str(Path(__file__).with_name("grading.ini"))]
    arguments += [f"--rootdir={folder}", f"--confcutdir={folder}", "-p", "autograder.plugin"]
    arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    with _apart_from_the_users_pytest():
        sys.path.append(str(folder))  # For `import helpers`, as in plain pytest.
        try:
            config = _prepareconfig(arguments, [plugin])
        except Exception as error:
            raise UsageError(f"The checks in {folder} could not be loaded: {error}") from None
        session = pytest.Session.from_config(config)
        config._do_configure()
        config.hook.pytest_sessionstart(session=session)
        config.hook.pytest_collection(session=session)
    if plugin.errors:
        raise UsageError(f"The checks could not be loaded: {'; '.join(plugin.errors)}")
    return in_order([check for check in map(check_of, session.items) if check], assignment)


@contextmanager
def _apart_from_the_users_pytest() -> Iterator[None]:
    path, finders = list(sys.path), list(sys.meta_path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        try:
            yield
        finally:
            sys.path[:], sys.meta_path[:] = path, finders
