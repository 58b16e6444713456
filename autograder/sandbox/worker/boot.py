"""Run as a script, to start a worker or the fork server in a fresh interpreter."""

import sys
from importlib import import_module
from types import ModuleType

if __name__ == "__main__":
    # A private package name keeps our modules out of the way of a student's own.
    package = ModuleType("_cardlab_worker")
    package.__path__ = [sys.path.pop(0)]
    sys.modules[package.__name__] = package
    import_module(f"{package.__name__}.{sys.argv.pop()}").main()
