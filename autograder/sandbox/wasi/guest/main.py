"""Runs once, when the guest is built. All that it leaves in memory is where each worker starts."""

import binascii
import gc
import marshal
import sys
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any

import wit_world  # componentize-py makes this, from the interface in build.py.

from autograder.sandbox.wasi.guest.files import Disk
from autograder.sandbox.wasi.guest.library import Library

# Imported here, once, because an import from source is slow in the guest.
_COMMON_IMPORTS = (
    "bisect", "copy", "csv", "dataclasses", "difflib", "encodings.cp1252", "encodings.latin_1",
    "encodings.utf_16", "encodings.utf_8_sig", "encodings.ascii", "heapq", "itertools", "pytest",
    "shutil", "string", "tempfile", "textwrap", "traceback", "unicodedata", "unittest",
    "_pytest._argcomplete", "packaging.version",
)  # fmt: skip

library, disk = Library(), Disk()
library.add_folder(Path(sys.prefix))
library.add_folder(Path(__file__).parent / "packages")
library.add_folder(Path(__file__).parent / "autograder", "autograder")
sys.meta_path.insert(sys.meta_path.index(PathFinder), library)
sys.path.clear()
sys.path_importer_cache.clear()
sys.dont_write_bytecode = True
disk.install()
for name in _COMMON_IMPORTS:
    import_module(name)
for name in import_module("_pytest.config").default_plugins:
    import_module(f"_pytest.{name}")
for module in list(sys.modules.values()):  # Or a traceback would look for files that are gone.
    if isinstance(getattr(module, "__loader__", None), SourceFileLoader) and module.__spec__:
        vars(module)["__loader__"] = vars(module.__spec__)["loader"] = library
compiler = import_module("autograder.sandbox.wasi.guest.compiler")
worker = import_module("autograder.sandbox.wasi.guest.worker").Worker(disk, library, wit_world.send)
library.forget("autograder")  # It is then free as a name for a student's own module.
gc.collect()
gc.freeze()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def call(self, action: str, data: str) -> str:
        request: Any = marshal.loads(binascii.a2b_base64(data))
        if action == "compile":
            compiled = [compiler.compile_request(*each) for each in request]
            return " ".join(binascii.b2a_base64(each, newline=False).decode() for each in compiled)
        return str(worker.start(request) if action == "start" else worker.answer(request))
