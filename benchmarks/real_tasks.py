"""Makes ordinary assignments of the tasks in the data set that was published with Refactory."""

import ast
import contextlib
import json
import zipfile
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.checking.solution import is_equal, value_of
from autograder.common.text_files import read_text
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Request, Stopped
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import solution_of
from autograder.staff.release.kit import write_files

PART = "answer"
ACCEPTED, _HIDDEN, _VARIATIONS = 100, 30, 400
_DESCRIPTION = f"""format = 1
title = "A real task"
package = "task"

[[part]]
name = "{PART}"
points = 10
"""
_CHECK = '''

@points(1)
def test_{name}(student):
    """{name} gives the right answers"""
    student.same_as_solution(*student.cases("{name}"))
'''
_CASES = f"""import json
from pathlib import Path


def {PART}_cases(rng, public):
    calls = json.loads(Path(__file__).with_name("calls.json").read_text())
    return calls["public" if public else "hidden"]
"""


class Task(NamedTuple):
    name: str
    reference: str
    calls: list[str]
    correct: dict[str, str]
    wrong: dict[str, str]


def read_tasks(archive: Path) -> list[Task]:
    with zipfile.ZipFile(archive) as opened:
        files = {n: read_text(opened.read(n)) for n in sorted(opened.namelist()) if n[-1] != "/"}
    endings = "/code/reference/reference.py"
    return [_task(files, name.removesuffix(endings)) for name in files if name.endswith(endings)]


def _task(files: dict[str, str], folder: str) -> Task:
    def under(prefix: str) -> dict[str, str]:
        return {
            Path(n).stem: text for n, text in files.items() if n.startswith(f"{folder}/{prefix}")
        }

    shared = ast.parse(files.get(f"{folder}/code/global.py", "")).body
    values = {ast.unparse(n.targets[0]): n.value for n in shared if isinstance(n, ast.Assign)}
    given = "".join(f"{ast.unparse(node)}\n\n" for node in shared)

    class WrittenOut(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return values.get(node.id, node)

    calls = [
        ast.unparse(WrittenOut().visit(ast.parse(t.strip()))) for t in under("ans/input").values()
    ]
    correct, wrong = (
        {name: f"{given}{text}\n" for name, text in under(f"code/{kind}/").items()}
        for kind in ("correct", "wrong")
    )
    reference = _with_markers(under("code/reference/")["reference"])
    return Task(Path(folder).name, given + reference, calls, correct, wrong)


def _with_markers(reference: str) -> str:
    functions = []
    for function in ast.parse(reference).body:
        head, *body = ast.unparse(function).split("\n")
        functions.append("\n".join([head, "    # BEGIN SOLUTION", *body, "    # END SOLUTION"]))
    return "\n\n\n".join(functions) + "\n"


class Written(NamedTuple):
    fresh: list[str]  # Calls of the same kind as the hidden ones, which no check makes.
    harder: list[str]  # Calls that up to one in twenty of the correct programs get wrong.
    held_out: list[str]  # The correct programs that are not among the accepted ones.


def write_assignment(task: Task, folder: Path) -> Written:
    """The tasks do not say which inputs are valid. So a call is used only if the correct programs
    agree with the reference on it."""
    rng = Random(task.name)
    names = list(dict.fromkeys(call.partition("(")[0] for call in task.calls))
    checks = "from autograder.plugin import points\n" + "".join(
        _CHECK.format(name=n) for n in names
    )
    files = {"assignment.toml": _DESCRIPTION, f"task/{PART}.py": task.reference}
    files |= {f"checks/test_{PART}.py": checks, f"cases/{PART}.py": _CASES}
    write_files(folder, {name: text.encode() for name, text in files.items()})

    varied = _variations(task.calls, rng)
    right = answers(folder, [task.reference], varied)[0]
    seen = answers(folder, list(task.correct.values()), varied)
    agreed = {
        call: sum(agrees(each[at], right[at]) for each in seen) / len(seen)
        for at, call in enumerate(varied)
    }
    valid = [call for call in varied if agreed[call] == 1]
    hidden, fresh = valid[:_HIDDEN], valid[_HIDDEN:]
    harder = [call for call in varied if 0.95 <= agreed[call] < 1]
    tables = {
        kind: {n: own for n in names if (own := [c for c in calls if c.startswith(f"{n}(")])}
        for kind, calls in (("public", task.calls), ("hidden", hidden))
    }
    accepted = rng.sample(sorted(task.correct), ACCEPTED)
    files = {f"accepted/{name}/{PART}.py": task.correct[name] for name in accepted}
    files["cases/calls.json"] = json.dumps(tables)
    write_files(folder, {name: text.encode() for name, text in files.items()})
    return Written(fresh, harder, [name for name in task.correct if name not in accepted])


def answers(folder: Path, sources: list[str], calls: list[str]) -> list[list[Any]]:
    """What each program gives for each call, in a confined worker."""
    course = default_course(Assignment.load(folder))
    counted, found = solution_of(course).as_trial({}), []
    with SubprocessRunner(course.limits).isolated(has_budget=False) as runner:
        for source in sources:
            program, values = counted.as_trial({PART: source}), list[Any]()
            with contextlib.suppress(Stopped):
                while len(values) < len(calls):
                    cases = [(call, 1) for call in calls[len(values) :]]
                    values += runner.run(Request(program, PART, value_of, cases))
            found.append(
                values + [Raised(["Stopped"], "", [], None, "")] * (len(calls) - len(values))
            )
    return found


def agrees(got: Any, right: Any) -> bool:
    return not isinstance(got, Raised) and not isinstance(right, Raised) and is_equal(got, right)


def _variations(calls: list[str], rng: Random) -> list[str]:
    """The task's own calls, with items left out, numbers moved and arguments exchanged."""
    known: dict[str, list[list[Any]]] = {}
    for call in calls:
        name, _, arguments = call.partition("(")
        known.setdefault(name, []).append(list(ast.literal_eval(f"({arguments[:-1]},)")))
    found: dict[str, None] = {}
    for _ in range(_VARIATIONS):
        name = rng.choice(sorted(known))
        count = len(known[name][0])
        values = [_varied(rng.choice(known[name])[at], rng) for at in range(count)]
        found[f"{name}({', '.join(map(repr, values))})"] = None
    return [call for call in found if call not in calls]


def _varied(value: Any, rng: Random, depth: int = 0) -> Any:
    if type(value) is int:
        return value + rng.choice((0, 0, 0, -1, 1, -2, 2, 7))
    if type(value) not in (list, tuple):
        return value
    items = [_varied(each, rng, depth + 1) for each in value if depth or rng.random() < 0.8]
    if not depth and rng.random() < 0.3:
        rng.shuffle(items)
    return type(value)(items)
