"""The solutions, imported into this process. They are the author's own code, and so trusted."""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType, SimpleNamespace

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError


@cache
def solved_names(assignment: Assignment) -> SimpleNamespace:
    if not assignment.has_solutions:
        raise UsageError("A kit has no solutions, so solution() can be used only in cases/.")
    package = ModuleType(assignment.package)
    package.__path__ = [str(assignment.folder / assignment.package)]
    # Another assignment's package, or a student's, may have the same name.
    others, finders = _take_modules(assignment.package), sys.meta_path
    sys.modules[assignment.package] = package
    sys.meta_path = [each for each in finders if not hasattr(each, "newly_loaded")]
    try:
        homes = assignment.homes
        modules = {home: import_module(f"{package.__name__}.{home}") for home in homes.values()}
        return SimpleNamespace(**{name: getattr(modules[homes[name]], name) for name in homes})
    finally:
        _take_modules(assignment.package)
        sys.modules.update(others)
        sys.meta_path = finders


def _take_modules(package: str) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == package]
    return {name: sys.modules.pop(name) for name in names}
