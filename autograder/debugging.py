"""For `pytest --pdb`: the same probes, run in this process and without limits."""

import json
import linecache
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import CodeType
from typing import Any

from autograder.client import Client, furnish_scratch
from autograder.parts import HOME_OF
from autograder.program import Program
from autograder.replies import read_message
from autograder.worker.console import Console
from autograder.worker.lab import Lab
from autograder.worker.loader import file_name


class InProcessClient(Client):
    _lab: Lab | None = None

    def run(
        self,
        part: str,
        probe: Sequence[CodeType],
        cases: Sequence[Sequence[Any]],
        allowance: float = 1,
        program: Program | None = None,
    ) -> list[Any]:
        program = program or self.program
        self._lab = self._lab or Lab(Console(), lambda **_: None, debugging=True)
        for module, source in program.sources.items():  # So that the debugger can list them.
            name = file_name(module)
            linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        request = {"part": part, "probe": probe, "cases": cases}
        home = Path.cwd()
        with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
            furnish_scratch(Path(scratch))
            os.chdir(scratch)  # Probes write files, which must not land among the student's.
            try:
                results = self._lab.answer(
                    {**request, "program": program.compiled, "homes": HOME_OF}
                )
            finally:
                os.chdir(home)
        return list(read_message(json.dumps({"reply": results}).encode())["reply"])
