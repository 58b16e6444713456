"""Runs a student's own tests with real pytest.

A worker can read no installed package, since one of them holds the answers. So the grader sends
it pytest's modules, compiled.
"""

import builtins
import io
import marshal
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from .observer import TooManyLines
from .slips import is_missing_resource, text_of_error

FOLDER = "my_tests"
_UNUSED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml logging pastebin setuponly "
    "setupplan stepwise terminal threadexception unraisableexception"
)
# "passed", "skipped", "failed" or "crashed"; the error; its line; whether it needs what WASI lacks.
TestEnding = tuple[str, str, int, bool]


class _Sent:
    """An import hook for the modules that were sent."""

    def __init__(self, modules: dict[str, tuple[bool, Any]]) -> None:
        self._modules = modules

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        return ModuleSpec(name, self, is_package=self._modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = self._modules[module.__name__][1]
        module.__file__ = code.co_filename
        exec(code, vars(module))


def has_pytest(sent: bytes) -> bool:
    if sent:
        sys.meta_path.insert(0, _Sent(marshal.loads(sent)))
    return bool(sent) or "pytest" in sys.modules


def allow_rounds(rounds: int) -> None:
    """pytest compiles the tests itself, so their own `while` loops ask for each round by name."""
    remaining = iter(range(rounds))

    def one_more_round() -> bool:
        if next(remaining, None) is None:
            raise TooManyLines
        return True

    vars(builtins)["__one_more_round__"] = one_more_round


def run_tests(
    files: dict[str, str], left_out: Sequence[str], explains: bool, starting: Callable[[str], None]
) -> dict[str, TestEnding]:
    """How each test ended, by its id. A file that cannot be imported is listed by its name."""
    import pytest
    from _pytest._io import TerminalWriter

    outcomes: dict[str, TestEnding] = {}

    def outcome_of(error: BaseException) -> TestEnding:
        error = error.__cause__ or error if type(error).__name__ == "CollectError" else error
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            return "skipped", "", 0, False
        trace, line = error.__traceback__, getattr(error, "lineno", 0) or 0
        while trace is not None:
            if os.path.basename(trace.tb_frame.f_code.co_filename) in files:
                line = trace.tb_lineno
            trace = trace.tb_next
        is_failure = isinstance(error, AssertionError | pytest.fail.Exception)
        text = f"{type(error).__name__}: {error}"[:300] if explains else ""
        is_lacking = sys.platform == "wasi" and is_missing_resource(error, text_of_error(error))
        return "failed" if is_failure else "crashed", text, line, is_lacking

    class Plugin:
        def pytest_configure(self, config: Any) -> None:
            """unittest and the wording of an assert use things from plugins that are off."""
            vars(config.option).update(trace=False, usepdb=False, verbose=0)
            config.get_terminal_writer = lambda: TerminalWriter(io.StringIO())

        def pytest_make_collect_report(self, collector: Any) -> Any:
            """As pytest's own, but without reading source files to word a failure."""
            if isinstance(collector, pytest.Module):
                starting(collector.nodeid)
            try:
                found = [] if collector.nodeid in left_out else list(collector.collect())
            except BaseException as error:
                outcomes[collector.nodeid], found = outcome_of(error), []
            return pytest.CollectReport(collector.nodeid, "passed", None, found)

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = [item for item in items if item.nodeid not in left_out]

        def pytest_runtest_logstart(self, nodeid: str) -> None:
            starting(nodeid)
            outcomes[nodeid] = "passed", "", 0, False

        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            if call.excinfo and outcomes[item.nodeid][0] == "passed":
                outcomes[item.nodeid] = outcome_of(call.excinfo.value)
            status: Any = "failed" if call.excinfo else "passed"
            return pytest.TestReport(item.nodeid, ("", 0, ""), {}, status, None, call.when)

    with _written(files) as folder:
        arguments = [str(folder / name) for name in files if name.startswith("test_")]
        arguments += ["-c", str(folder / "pytest.ini"), f"--confcutdir={folder}", "--capture=sys"]
        arguments.append(f"--basetemp={folder / 'temporary'}")
        if not explains:
            arguments.append("--assert=plain")
        pytest.main([*arguments, *(f"-pno:{n}" for n in _UNUSED_PLUGINS.split())], [Plugin()])
    return outcomes


@contextmanager
def _written(files: dict[str, str]) -> Iterator[Path]:
    """Afterwards the tests' modules are forgotten, so that the next run imports them afresh."""
    folder, path = Path(FOLDER).absolute(), list(sys.path)
    folder.mkdir(exist_ok=True)
    for name, source in {
        **files,
        "pytest.ini": "[pytest]\ntmp_path_retention_policy = failed\n",
    }.items():
        (folder / name).write_bytes(source.encode("utf-8", "replace"))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.append(str(folder.parent))
    try:
        yield folder
    finally:
        sys.path[:] = path
        for name, module in list(sys.modules.items()):
            where = getattr(module, "__dict__", {}).get("__file__")
            if name == FOLDER or (isinstance(where, str) and where.startswith(str(folder))):
                del sys.modules[name]
