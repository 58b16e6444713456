"""Builds the student's package in memory, from modules that were compiled a statement at a time.

A top-level statement that fails is reported and left out, so that a stray trial run at the
end of a file does not cost the definitions above it.
"""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any

STUDENT_INIT = "_student_init"

Statement = tuple[int, bool, CodeType]  # Its line, whether it could run for long, and its code.
Compiled = dict[str, list[Statement] | None]  # None stands for a syntax error.


class BrokenModule(ImportError):
    """Raised on importing a module that has a syntax error."""


def is_student_code(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(Loader.folder)


def is_students(defined: Any) -> bool:
    """For a class or a function."""
    return str(defined.__module__).startswith(f"{Loader.package}.")


def place_of(frame: FrameType, line: int | None = None) -> tuple[str, int]:
    return frame.f_code.co_filename[len(Loader.folder) : -len(".py")], line or frame.f_lineno or 0


def student_frames(innermost: FrameType | None) -> list[FrameType]:
    """The frames of student code that led to this one, outermost first."""
    frames = []
    while innermost is not None:
        if is_student_code(innermost):
            frames.append(innermost)
        innermost = innermost.f_back
    return frames[::-1]


def uninstall() -> None:
    """Remove any Loader, and forget the package's modules."""
    for finder in list(sys.meta_path):
        if isinstance(finder, Loader):
            sys.meta_path.remove(finder)
            for name in finder.names:
                sys.modules.pop(name, None)
    for name in [name for name in sys.modules if name.partition(".")[0] == Loader.package]:
        del sys.modules[name]


class Loader:
    """An import hook. `bank.account`, `.account` and `account` all lead to the one module."""

    package, folder = "", "/\0"  # Those of the Loader that is installed. There is only ever one.

    def __init__(
        self,
        package: str,
        modules: Compiled,
        on_failure: Callable[[str, int, BaseException], None],
        on_running: Callable[[tuple[str, int] | None], None] = lambda _: None,
    ) -> None:
        self._package, self._modules = package, modules
        self._on_failure = on_failure
        self._on_running = on_running
        self._running: tuple[str, int] | None = None
        self.names: set[str] = set()
        self.newly_loaded: list[ModuleType] = []

    def install(self) -> None:
        """Take the place of any earlier Loader."""
        uninstall()
        Loader.package, Loader.folder = self._package, f"{self._package}/"
        uninstall()  # A package of that name may have been imported in the usual way.
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        short = name.removeprefix(f"{self.package}.")
        is_package = name == self.package or any(m.startswith(f"{short}.") for m in self._modules)
        if not is_package and short not in self._modules:
            return None
        self.names.add(name)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name == self.package:
            self._run("__init__", module)
            self._fall_back_on_student_init(module)
        elif name.startswith(f"{self.package}."):
            self._run(name.removeprefix(f"{self.package}."), module)
        else:
            real = f"{self.package}.{name}"
            # In a circular import, someone is handed this stand-in before it is replaced.
            vars(module)["__getattr__"] = lambda wanted: getattr(sys.modules.get(real), wanted)
            sys.modules[name] = import_module(real)

    def _run(self, name: str, module: ModuleType) -> None:
        statements = self._modules.get(name, [])
        if statements is None:
            raise BrokenModule(f"{name}.py has a syntax error")
        module.__file__ = os.path.abspath(f"{self.folder}{name}.py")
        outer = self._running
        for line, may_be_slow, code in statements:
            self._announce((name, line) if may_be_slow else outer)
            try:
                exec(code, vars(module))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self._on_failure(name, line, error)
        self._announce(outer)
        self.newly_loaded.append(module)

    def _announce(self, running: tuple[str, int] | None) -> None:
        if running != self._running:
            self._running = running
            self._on_running(running)

    def _fall_back_on_student_init(self, package: ModuleType) -> None:
        """The package is always ours, but names that a student added to theirs are still found."""
        if STUDENT_INIT not in self._modules:
            return
        given = vars(package)["__getattr__"]

        def find(name: str) -> Any:
            try:
                return given(name)
            except AttributeError:
                if name in self._modules or name.startswith("__"):
                    raise
                return getattr(import_module(f"{self.package}.{STUDENT_INIT}"), name)

        vars(package)["__getattr__"] = find
