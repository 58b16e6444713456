"""The warm-ups and the example tests, as the tables that a kit keeps of them."""

import re

from autograder.assignment.starters import STUB, solved, starter_of
from autograder.staff.marks.questions import LESSON

_CALL = re.compile(r"(?m)^    (.+?)  (?:->  (.+)|(raises)  (\w+))$")
_STARTS_AS = re.compile(r"\s+".join([*STUB.splitlines(), "# STARTS AS: "]))


def warm_up_stubs() -> dict[str, str]:
    """Each without its solution, and without any mistake that it starts with."""
    return {
        path.stem: starter_of(path.read_text("utf-8"), f"solutions/lesson/warmups/{path.name}")
        for path in sorted(LESSON.glob("warmups/*.py"))
    }


def warm_up_table() -> dict[str, object]:
    """For each, the fields of a WarmUp after its name."""
    table: dict[str, object] = {}
    for name, stub in warm_up_stubs().items():
        starter, docstring = _STARTS_AS.sub("", stub), stub.split('"""')[1]
        calls = [[code, " ".join(filter(None, rest))] for code, *rest in _CALL.findall(docstring)]
        named = (each for each in sorted(LESSON.glob("*.txt")) if each.name in stub)
        files = {f"lessons/{each.name}": each.read_text("utf-8") for each in named}
        table[name] = [docstring.partition("\n")[0], starter, calls, files]
    return table


def solved_warm_up(name: str) -> str:
    return solved((LESSON / "warmups" / f"{name}.py").read_text("utf-8"))


def example_test_table() -> dict[str, object]:
    paths = sorted(LESSON.glob("my_tests/test_*.py"))
    return {path.stem.removeprefix("test_"): path.read_text("utf-8") for path in paths}
