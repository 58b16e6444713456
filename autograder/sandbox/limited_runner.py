"""What the runners with limits share: each part's time, and what the worker holds."""

import math
from abc import abstractmethod
from collections import defaultdict
from dataclasses import replace
from typing import Any

from autograder.assignment.course import Limits
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import Progress, Raised, place
from autograder.sandbox.runner import Request, Runner, Stopped, add_program
from autograder.sandbox.worker.lab import Message
from autograder.source.program import Compiled, Place, Program

ON_IMPORT = "(on import)"  # Time spent there is counted apart from any part's.
# Of one `while` loop, in a tried edit or in a part that has hung before. No other loop has a limit.
MOST_ROUNDS = 24_000
Skipped = set[tuple[Place, str]]  # Top-level statements that hang or exit, with their sources.


class LimitedRunner(Runner):
    """Time is counted for each part on its own, so that no part's mark depends on another's."""

    def __init__(self, limits: Limits, skipped: Skipped | None = None) -> None:
        super().__init__()
        self._limits, self._skipped = limits, set() if skipped is None else skipped
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._has_hung: set[str] = set()
        self._loaded: Compiled = {}  # What the worker holds.
        self._probes: dict[Probe[Any], int] = {}  # Those that the worker holds, numbered.

    def isolated(self, has_budget: bool = True) -> Runner:
        limits = self._limits if has_budget else replace(self._limits, submission_seconds=math.inf)
        return type(self)(limits, self._skipped)

    @abstractmethod
    def _run_once(self, request: Request) -> list[Any]: ...

    def run(self, request: Request) -> list[Any]:
        while True:
            if (
                max(self._spent[request.part], self._spent[ON_IMPORT])
                >= self._limits.submission_seconds
            ):
                self.incidents.out_of_time.add(request.part)
                raise Stopped("submission", Progress())
            try:
                return self._run_once(request)
            except Stopped as stopped:
                # A statement that hangs or exits at import is paid for once, then left out.
                statement = stopped.progress.importing
                if statement is None or statement in self.incidents.left_out:
                    raise
                self.incidents.left_out[statement] = stopped
                self._skipped.add((statement, request.program.sources.get(statement[0], "")))

    def _message(self, request: Request) -> Message:
        """With only the modules and the probe that the worker lacks."""
        self.requests += 1
        message = request.message(self._probes.get(request.probe, self.requests))
        message["number"], message["most_rounds"] = self.requests, 0
        if self._may_hang(request):
            message["most_rounds"] = int(MOST_ROUNDS * request.allowance)
        if self._loaded is not request.program.compiled:
            modules = self._runnable(request.program)
            same = [n for n in modules if n in self._loaded and self._loaded[n] is modules[n]]
            add_program(message, request.program, {n: modules[n] for n in modules if n not in same})
            message["unchanged"] = same
            if self._loaded:
                del message["helpers"]
            self._loaded = request.program.compiled
        if request.probe not in self._probes:
            message["code"] = request.probe.code
            self._probes[request.probe] = self.requests
        return message

    def _may_hang(self, request: Request) -> bool:
        """A hang in an earlier part is likely to recur, and `grade` will try again without it."""
        needed = [request.part, *request.program.rests_on(request.part)] if self._has_hung else []
        return request.program.is_trial or not self._has_hung.isdisjoint(needed)

    def _runnable(self, program: Program) -> Compiled:
        compiled = dict(program.compiled)
        for module in {module for (module, _), _ in self._skipped} & compiled.keys():
            if lines := self._lines_left_out(program, module):
                compiled[module] = [s for s in compiled[module] or () if s[0] not in lines]
        return compiled

    def _lines_left_out(self, program: Program, module: str) -> list[int]:
        source = program.sources[module]
        return [line for (name, line), text in self._skipped if (name, text) == (module, source)]

    def _checked(self, results: Any, request: Request, progress: Progress) -> list[Any]:
        """A reply has a result for each case, unless it ends early on an exception."""
        last = results[-1] if isinstance(results, list) and results else None
        is_whole = isinstance(results, list) and len(results) == len(request.cases)
        if not is_whole and not isinstance(last, Raised):
            self.close()
            raise Stopped("garbled", progress)
        if isinstance(last, Raised) and last.is_a("MemoryError"):
            self.close()  # Whatever filled its memory may still be there.
        return list(results)

    def _note(self, message: dict[str, Any], progress: Progress) -> None:
        if "refused" in message:
            if len(self.incidents.refused) < 10:
                self.incidents.refused[str(message["refused"])[:250]] = None
        elif "steps" in message:
            self.steps += max(int(message["steps"]), 0)
        elif "left_out" in message:
            if len(self.incidents.left_out) < 50 and isinstance(message["because"], Raised):
                self.incidents.left_out[place(message["left_out"])] = message["because"]
        else:
            progress.update(message)
