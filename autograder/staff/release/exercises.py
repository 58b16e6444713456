"""The warm-ups and the example tests, as the tables that a kit keeps of them."""

import re
from pathlib import Path
from typing import Any

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.staff.authoring.markers import STUB, solved, starter_of
from autograder.staff.release.lessons import lesson_files

_CALL = re.compile(r"(?m)^    (.+?)  (?:->  (.+)|(raises)  (\w+))$")
_STARTS_AS = re.compile(r"\s+".join([*STUB.splitlines(), "# STARTS AS: "]))


def _texts(assignment: Assignment, pattern: str) -> dict[Path, str]:
    paths = lesson_files(assignment, pattern).values()
    return {path: path.read_text("utf-8-sig") for path in paths}


def warm_up_stubs(assignment: Assignment) -> dict[str, str]:
    """Each warm-up without its solution, and without any mistake that it starts with."""
    texts = _texts(assignment, "warmups/*.py")
    return {path.stem: starter_of(text, str(path)) for path, text in texts.items()}


def solved_warm_up(assignment: Assignment, name: str) -> str:
    (text,) = _texts(assignment, f"warmups/{name}.py").values()
    return solved(text)


def exercises_table(assignment: Assignment) -> dict[str, Any]:
    examples = {}
    for path, text in _texts(assignment, "my_tests/*.py").items():
        if (part := path.stem.removeprefix("test_")) not in assignment.parts:
            raise UsageError(f"{path} is not named after a part, as test_<part>.py.")
        examples[part] = text
    kit = {path.stem: text for path, text in _texts(assignment, "kit/*.py").items()}
    return {
        "warm_ups": _warm_ups(assignment),
        "example_tests": {part: examples[part] for part in assignment.parts if part in examples},
        "try_it": kit["try_it"],
        "run_directly": kit["package"].replace("PACKAGE", assignment.package),
        "teaches_testing": bool(lesson_files(assignment, "testing.md")),
        "has_experiment": bool(lesson_files(assignment, "experiment.md")),
    }


def _warm_ups(assignment: Assignment) -> dict[str, list[Any]]:
    """For each, the fields of a WarmUp after its name."""
    table, data = {}, _texts(assignment, "*.txt")
    for name, stub in warm_up_stubs(assignment).items():
        docstring = stub.partition('"""')[2].partition('"""')[0]
        calls = [[code, " ".join(filter(None, rest))] for code, *rest in _CALL.findall(docstring)]
        if not calls:
            path = assignment.folder / "lesson" / "warmups" / f"{name}.py"
            raise UsageError(
                f"{path}, line 1: its docstring must list calls, as `    f(1)  ->  2`."
            )
        files = {f"lessons/{path.name}": text for path, text in data.items() if path.name in stub}
        table[name] = [docstring.partition("\n")[0], _STARTS_AS.sub("", stub), calls, files]
    return table
