"""The standard library and pytest, as compressed source in the guest's memory."""

import sys
import zlib
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_LEFT_OUT = {"test", "idlelib", "tkinter", "turtledemo", "ensurepip", "pydoc_data", "venv"}


class Library:
    """An import hook. `on_import` is told when it starts to import, and when it has ended."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[bool, bytes]] = {}  # Each says whether it is a package.
        self._depth = 0
        self.on_import: Callable[[bool], None] = lambda _: None

    def add_folder(self, folder: Path, *package: str) -> None:
        for path in sorted(folder.rglob("*.py")):
            parts = (*package, *path.relative_to(folder).with_suffix("").parts)
            is_package = parts[-1] == "__init__"
            if parts[0] not in _LEFT_OUT:
                name = ".".join(parts[:-1] if is_package else parts)
                self._sources[name] = is_package, zlib.compress(path.read_bytes(), 1)

    def forget(self, package: str) -> None:
        for names in (self._sources, sys.modules):
            for name in [each for each in names if each.partition(".")[0] == package]:
                del names[name]

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._sources:
            return None
        return ModuleSpec(name, self, is_package=self._sources[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        is_package, source = self._sources[module.__name__]
        name = module.__name__.replace(".", "/") + ("/__init__" if is_package else "")
        module.__file__ = f"<library>/{name}.py"
        self._depth += 1
        try:
            if self._depth == 1:
                self.on_import(True)
            code = compile(zlib.decompress(source), module.__file__, "exec", dont_inherit=True)
            exec(code, vars(module))
        finally:
            self._depth -= 1
            if not self._depth:
                self.on_import(False)
