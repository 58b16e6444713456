"""Builds the guest, once for each machine and version, and keeps it in the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

import platformdirs

from autograder.common.errors import GraderFault
from autograder.common.installation import PACKAGE

ENGINE = Path(__file__).with_name("engine.py")
_INTERFACE = """package cardlab:worker;
world worker {
  import send: func(line: string);
  export call: func(action: string, data: string) -> string;
}
"""
_OUR_CODE = (
    "common/syntax.py", "source/compiling.py", "source/counted_loops.py", "sandbox/worker/*.py",
    "sandbox/wasi/guest/*.py",
)  # fmt: skip
_PYTEST = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
_TOOLS = ("wasmtime", "componentize-py", "pytest")
_DAYS_KEPT = 30  # For the guests of other versions, which another checkout may be using.


def cache_folder() -> Path:
    """What is in it is run as machine code, so nobody else may be able to write there."""
    folder = platformdirs.user_cache_path("cardlab", appauthor=False) / "sandbox"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise GraderFault(f"other users can write to {folder}")
    return folder


def _our_files() -> list[Path]:
    return sorted(path for pattern in _OUR_CODE for path in PACKAGE.glob(pattern))


@cache
def _version() -> str:
    tools = [metadata.version(name) for name in _TOOLS]
    digest = hashlib.sha256(repr((tools, sys.platform, platform.machine())).encode())
    for path in (*_our_files(), ENGINE, Path(__file__)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _name_for(path: Path) -> str:
    """With its checksum, so that damage is noticed, and two builds never write to one file."""
    return f"{_version()}-{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.guest"


def cached_guest() -> Path | None:
    for path in sorted(cache_folder().glob(f"{_version()}-*.guest")):
        with suppress(OSError):  # Another run may have just removed it.
            if path.name == _name_for(path):
                return path
            path.unlink()
    return None


def build_guest() -> Path:
    folder = cache_folder()
    _tidy(folder)
    with tempfile.TemporaryDirectory(prefix="building-", dir=folder) as name:
        scratch = Path(name)
        _gather(scratch / "app")
        (scratch / "worker.wit").write_text(_INTERFACE, "utf-8")
        # The builder opens this to the guest that it builds, so it must not be the real one.
        (scratch / "empty" / "lib" / "site-packages").mkdir(parents=True)
        builder = "import sys, componentize_py; sys.exit(componentize_py.script())"
        options = ["-d", "worker.wit", "-w", "worker", "componentize", "-p", "app"]
        _run(scratch, "-c", builder, *options, "-o", "guest.wasm", "_cardlab_guest")
        _run(scratch, str(ENGINE), "compile", "guest.wasm", "guest")
        guest = folder / _name_for(scratch / "guest")
        if not guest.exists():
            (scratch / "guest").replace(guest)
    return guest


def _gather(app: Path) -> None:
    for path in _our_files():
        copy = app / "autograder" / path.relative_to(PACKAGE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for package in [app / "autograder", *filter(Path.is_dir, (app / "autograder").rglob("*"))]:
        (package / "__init__.py").write_bytes(b"")
    (app / "autograder/sandbox/wasi/guest/main.py").replace(app / "_cardlab_guest.py")
    (app / "packages").mkdir()
    for name in _PYTEST:
        main = Path(str(import_module(name).__file__))
        if main.name == "__init__.py":
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(
                main.parent, app / "packages" / name, ignore=ignored, copy_function=shutil.copyfile
            )
        else:
            shutil.copyfile(main, app / "packages" / main.name)


def _run(folder: Path, *arguments: str) -> None:
    environment = os.environ | {"VIRTUAL_ENV": str(folder / "empty"), "RUST_BACKTRACE": "0"}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-1500:]
        raise GraderFault(f"its build failed, with exit code {done.returncode}: {said}")


def _tidy(folder: Path) -> None:
    """Remove old guests, and what a killed build left behind."""
    for path in folder.iterdir():
        with suppress(OSError):
            days = (time.time() - path.stat().st_mtime) / 86400
            if path.is_dir() and days > 1:
                shutil.rmtree(path)
            elif path.suffix == ".guest" and days > _DAYS_KEPT:
                path.unlink()
