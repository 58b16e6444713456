"""The grader's end of the engine's process. Each grading process has one, for all its workers."""

import atexit
import binascii
import marshal
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import GraderFault
from autograder.sandbox.wasi.build import ENGINE

# What the guest uses for the work of one second of native CPython, at most. See docs/safety.md.
FUEL_FOR_A_SECOND = 40_000_000_000
_SLOWEST = 60  # Real seconds of CPU for each of those, before the engine gives up.
_COMPILER, _COMPILER_MEMORY, _COMPILER_SECONDS = 0, 1 << 30, 30
_MOST_KEPT = 400
_numbers = count(_COMPILER + 1)


class Answer(NamedTuple):
    ending: str  # "answered", "stopped", "trapped", or a cause of being stopped.
    reply: str
    lines: list[str]
    fuel: int


def new_instance_number() -> int:
    return next(_numbers)


class Engine:
    _current: "Engine | None" = None

    def __init__(self, guest: Path) -> None:
        self._owner, self._guest = os.getpid(), guest
        # In a group of its own, so that Ctrl-C reaches only us and is not taken for a crash.
        group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        try:
            self._process = subprocess.Popen(
                [sys.executable, str(ENGINE), "serve", str(guest)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                creationflags=group,
                start_new_session=not group,
            )
        except OSError as error:
            raise GraderFault(f"the sandbox's engine could not be started: {error}") from None
        self._ended: list[int] = []
        self._compiled: dict[bytes, bytes] = {}
        self.is_alive = True

    @classmethod
    def shared(cls, guest: Path) -> "Engine":
        engine = cls._current
        if not (
            engine and engine.is_alive and (engine._owner, engine._guest) == (os.getpid(), guest)
        ):
            stop_engine()
            engine = cls._current = cls(guest)
        return engine

    def call(self, number: int, memory: int, action: str, data: object, seconds: float) -> Answer:
        """A new number starts a new instance. One that has not answered is gone."""
        assert self._process.stdin and self._process.stdout and self._process.stderr
        text = binascii.b2a_base64(marshal.dumps(data, 4)).decode()  # type: ignore[arg-type]
        limits = int(seconds * FUEL_FOR_A_SECOND), (seconds + 2) * _SLOWEST
        ended, self._ended = self._ended, []
        try:
            pickle.dump((ended, number, memory, action, text, *limits), self._process.stdin)
            self._process.stdin.flush()
            return Answer(*pickle.load(self._process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            said = self._process.stderr.read().decode(errors="replace").strip()
            code = self._process.wait()
            self.close()
            why = said.rpartition("\n")[2][:300] or f"exit code {code}"
            raise GraderFault(f"the sandbox's engine stopped ({why})") from None
        except BaseException:  # Its answer would be taken for the next call's.
            self.close()
            raise

    def end(self, number: int) -> None:
        self._ended.append(number)

    def compile(self, requests: list[tuple[object, ...]]) -> list[bytes]:
        """For guest/compiler.py. Bytecode from our own Python would be of no use to the guest."""
        keys = [marshal.dumps(each, 2) for each in requests]  # type: ignore[arg-type]
        found = {key: self._compiled.pop(key) for key in keys if key in self._compiled}
        if new := {key: each for key, each in zip(keys, requests, strict=True) if key not in found}:
            asked = list(new.values())
            answer = self.call(_COMPILER, _COMPILER_MEMORY, "compile", asked, _COMPILER_SECONDS)
            if answer.ending != "answered":
                raise GraderFault(f"the sandbox could not compile the code: {answer.reply}")
            found |= zip(new, map(binascii.a2b_base64, answer.reply.split()), strict=True)
        self._compiled |= found  # The last to be used are the last to be dropped.
        for key in list(self._compiled)[:-_MOST_KEPT]:
            del self._compiled[key]
        return [found[key] for key in keys]

    def close(self) -> None:
        self.is_alive = False
        if self._owner == os.getpid():
            self._process.kill()
            with suppress(OSError):
                self._process.__exit__(None, None, None)


@atexit.register
def stop_engine() -> None:
    if Engine._current is not None:
        Engine._current.close()
        Engine._current = None
