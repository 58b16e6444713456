"""A Runner whose worker is an instance of the guest. Its time is counted in fuel."""

from functools import cache
from pathlib import Path
from typing import Any, cast, get_args

from autograder.assignment.course import Limits
from autograder.common.errors import GraderFault
from autograder.sandbox.limited_runner import ON_IMPORT, LimitedRunner, Skipped
from autograder.sandbox.meter import MEGABYTE, MOST_FILES
from autograder.sandbox.replies import MALFORMED, Progress, read_message
from autograder.sandbox.runner import Cause, Request, Stopped
from autograder.sandbox.wasi.connection import (
    FUEL_FOR_A_SECOND,
    Answer,
    Engine,
    new_instance_number,
)
from autograder.source.program import Program

_SHARE_FOR_A_REPLAY = 1 / 16
_LEAST_SECONDS = 0.05  # To load the program, which a native worker does before it is measured.


class WasiRunner(LimitedRunner):
    guest: Path  # Set once the guest has passed its self-test: see sandbox/confinement.py.

    def __init__(self, limits: Limits, skipped: Skipped | None = None) -> None:
        super().__init__(limits, skipped)
        self._engine: Engine | None = None
        self._instance = 0
        self._memory = int(limits.memory_mb * MEGABYTE)

    def close(self) -> None:
        if self._engine:
            self._engine.end(self._instance)
        self._engine, self._loaded, self._probes = None, {}, {}

    def _run_once(self, request: Request) -> list[Any]:
        seconds = self._limits.cpu_seconds * request.allowance
        progress = Progress()
        answer = self._ask(request, seconds, reports=False)
        cause = self._read(answer, progress)
        account = ON_IMPORT if progress.importing else request.part
        spent = min(answer.fuel / FUEL_FOR_A_SECOND, seconds)
        self._spent[account] += self._limits.wait_seconds if cause == "waiting" else spent
        if cause is None:
            return self._results(answer, request, progress)
        self.close()
        if answer.ending in ("cpu", "waiting", "exit") and not request.program.is_trial:
            self._find_where(request, seconds * _SHARE_FOR_A_REPLAY, progress)
        if cause in ("cpu", "waiting", "output"):
            self._has_hung.add(account)
        raise Stopped(cause, progress)

    def _ask(self, request: Request, seconds: float, reports: bool) -> Answer:
        try:
            engine = (
                self._engine
                if self._engine and self._engine.is_alive
                else self._start(request.program)
            )
            message = self._for_the_guest(engine, request)
            message["most_output"] = self._limits.output_mb * request.allowance * MEGABYTE
            message["reports"] = reports
            return engine.call(
                self._instance, self._memory, "answer", message, max(seconds, _LEAST_SECONDS)
            )
        except BaseException:
            self.close()
            raise

    def _start(self, program: Program) -> Engine:
        self.close()
        engine = self._engine = Engine.shared(self.guest)
        self._instance = new_instance_number()
        setup = {
            "folders": [program.assignment.package],
            "files": program.assignment.data | program.data,
            "file_size": int(self._limits.file_mb * MEGABYTE),
            "most_files": MOST_FILES,
            "memory": self._memory,
            "longest_sleep": self._limits.wait_seconds,
        }
        answer = engine.call(self._instance, self._memory, "start", setup, 10)
        if answer.ending != "answered":
            raise GraderFault(f"a worker did not start: {answer.reply}")
        self.incidents.protections = ["wasi"]
        return engine

    def _for_the_guest(self, engine: Engine, request: Request) -> dict[str, Any]:
        """The usual message, with its code compiled again for the guest's Python."""
        message, program = cast(dict[str, Any], self._message(request)), request.program
        if "program" in message:
            modules = list(message["program"])
            compiled = engine.compile([("module", *program.recipe(name)) for name in modules])
            message["program"] = {
                name: (code, self._lines_left_out(program, name))
                for name, code in zip(modules, compiled, strict=True)
            }
        if "helpers" in message:
            source = _source_of(
                program.assignment.folder / "lab.py", program.assignment.fingerprint
            )
            (message["helpers"],) = engine.compile([("helpers", source)])
        if "code" in message:
            functions = [
                (
                    _source_of(Path(code.co_filename), program.assignment.fingerprint),
                    code.co_name,
                    code.co_firstlineno,
                )
                for code in request.probe.functions
            ]
            (message["code"],) = engine.compile([("probe", *functions)])
        return message

    def _read(self, answer: Answer, progress: Progress) -> Cause | None:
        """Take in what the worker has said. Returns why it was stopped, if it was."""
        if answer.ending == "trapped":  # This may not be the student's fault, so it is no zero.
            self.close()
            raise GraderFault(f"the sandbox could not run this code ({answer.reply})")
        cause = "cpu" if answer.ending == "stopped" else answer.ending
        try:
            for line in answer.lines:
                message = read_message(line.encode())
                self._note(message, progress)
                cause = message.get("stop", cause)
        except MALFORMED:
            cause = "garbled"
        if cause == "garbled" or cause not in (*get_args(Cause), "answered"):
            self.incidents.refused["write to the grader's own channel"] = None
            return "garbled"
        return None if cause == "answered" else cast(Cause, cause)

    def _results(self, answer: Answer, request: Request, progress: Progress) -> list[Any]:
        try:
            results = read_message(answer.reply.encode())["reply"]
        except MALFORMED:
            results = None
        return self._checked(results, request, progress)

    def _find_where(self, request: Request, seconds: float, progress: Progress) -> None:
        """Make the request again in a new worker, which now reports as it goes."""
        again, importing = Progress(), progress.importing
        try:
            answer = self._ask(request, seconds, reports=True)
            is_alike = self._read(answer, again) is not None and again.importing == importing
        except GraderFault:
            is_alike = False
        self.close()
        if is_alike:
            vars(progress).update(vars(again))


@cache
def _source_of(path: Path, fingerprint: str) -> bytes:
    """The assignment's `fingerprint` changes when its files do."""
    return path.read_bytes() if path.is_file() else b""
