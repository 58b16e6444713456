"""Runs the same probes in this process and without limits, so that a debugger can reach them."""

import copy
import json
import linecache
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course
from autograder.sandbox.replies import revive
from autograder.sandbox.runner import Request, Runner, add_program, fill_scratch_folder
from autograder.sandbox.worker.console import Console
from autograder.sandbox.worker.lab import Lab
from autograder.sandbox.worker.loader import uninstall
from autograder.source.program import Program

_WAYS_TO_QUIT = ("KeyboardInterrupt", "BdbQuit", "Exit")  # Ctrl-C, and `quit` in a debugger.


class InProcessRunner(Runner):
    def isolated(self, has_budget: bool = True) -> Runner:
        return InProcessRunner()

    def close(self) -> None:
        """Nothing outlives a request."""

    def run(self, request: Request) -> list[Any]:
        errors: list[BaseException] = []

        class KeepsErrors(Lab):
            def raised(self, error: BaseException) -> dict[str, Any]:
                if type(error).__name__ in _WAYS_TO_QUIT:
                    raise error
                errors.append(error)
                return {**super().raised(error), "index": len(errors) - 1}

        def with_original(value: dict[str, Any]) -> Any:
            is_error = "$raised" in value
            return replace(revive(value), original=errors[value["index"]]) if is_error else value

        show_in_tracebacks(request.program.course, request.program.sources)
        message = request.message(0)
        message["code"] = request.probe.code
        message["cases"] = copy.deepcopy(request.cases)  # The code may change what it is given.
        add_program(message, request.program, request.program.compiled)
        with _borrowed_process(request.program):
            results = KeepsErrors(Console(), lambda **_: None).answer(message)
        return list(json.loads(json.dumps(results), object_hook=with_original))


def show_in_tracebacks(course: Course, sources: dict[str, str]) -> None:
    for module, source in sources.items():
        name = course.path_of(module)
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name


@contextmanager
def _borrowed_process(program: Program) -> Iterator[None]:
    """Put back what a Lab changes, since the student's own tests share this process."""
    home, functions = Path.cwd(), dict(vars(random))
    package = program.assignment.package
    modules = {name: m for name, m in sys.modules.items() if name.partition(".")[0] == package}
    with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
        fill_scratch_folder(Path(scratch), program)
        os.chdir(scratch)  # Probes write files, which must not land among the student's.
        try:
            yield
        finally:
            os.chdir(home)
            vars(random).update(functions)
            uninstall()
            sys.modules.update(modules)
