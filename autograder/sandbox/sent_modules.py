"""pytest and what it imports, compiled, for a worker that cannot read installed packages."""

import marshal
import sys
from functools import cache
from importlib import import_module

from _pytest.config import default_plugins

from autograder.sandbox.probes import with_file_name

# Not colorama, which pytest can do without: on Windows it calls into C, which a worker refuses.
_PACKAGES = {
    "pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments",
    "exceptiongroup", "tomli", "typing_extensions",
}  # fmt: skip
_IMPORTED_LATE = ("_pytest._argcomplete", "packaging.version")


@cache
def pytest_modules() -> bytes:
    for name in (*(f"_pytest.{plugin}" for plugin in default_plugins), *_IMPORTED_LATE):
        import_module(name)
    modules = {}
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if name.partition(".")[0] in _PACKAGES and spec and spec.name == name:
            get_code = getattr(spec.loader, "get_code", None)
            if code := get_code and get_code(name):
                is_package = spec.submodule_search_locations is not None
                path = (f"{name}.__init__" if is_package else name).replace(".", "/")
                modules[name] = is_package, with_file_name(code, f"packages/{path}.py")
    return marshal.dumps(modules)
