"""Keeps the first release's module names importable, for scripts and checks that use them."""

from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


class MovedModules:
    """An import hook. It is asked last, so it costs nothing while modules are found."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith("autograder."):
            return None
        # Not above: when this file is read, a student's own files can still hide Python's.
        from pathlib import Path

        from autograder.common.text_files import read_toml

        homes = read_toml(Path(__file__).with_suffix(".toml")).get(name.partition(".")[2])
        if homes is None:
            return None
        return ModuleSpec(name, self, loader_state=homes, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for home in reversed(module.__spec__.loader_state if module.__spec__ else []):
            names = vars(import_module(f"autograder.{home}"))
            vars(module).update({name: names[name] for name in names if not name.startswith("__")})
