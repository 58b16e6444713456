"""One assignment with the same 15 checks, in cardlab, nbgrader and plain pytest: examples/bank."""

import csv
import json
import statistics
import textwrap
from pathlib import Path

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.checking import solution
from autograder.checking.check_run import CheckRun
from autograder.checking.collection import collect_checks
from autograder.checking.examples import call_of
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import solution_of
from autograder.staff.release.kit import write_files
from autograder.staff.release.notebooks import new_cell, new_notebook, notebook_bytes
from benchmarks.measure import measure

BANK = Path(__file__).parent.parent / "examples" / "bank"
_CLASS_SIZE, _CHECKS = 100, 15


def _work_of(number: int) -> str:
    """With this student's own names, so that nothing can be reused."""
    source = solution_of(default_course(Assignment.load(BANK))).sources["account"]
    return source.replace("self._balance", f"self._balance_{number}")


def _checks_as_asserts() -> list[str]:
    """What each of cardlab's public checks asks, as plain Python."""
    bank, texts = Assignment.load(BANK), []
    course = default_course(bank)
    with SubprocessRunner(course.limits) as runner:
        run = CheckRun(solution_of(course), runner, collect_checks(bank))
        for check in run.checks:
            solution.recorded.pop(bank, None)
            run.verdict(check)
            texts.append("\n".join(_as_assert(*each) for each in solution.recorded[bank].items()))
    if len(texts) != _CHECKS:
        raise RuntimeError(f"examples/bank no longer has {_CHECKS} checks")
    return texts


def _as_assert(code: str, value: object) -> str:
    *before, last = call_of(code).code.split("\n")
    if isinstance(value, list) and value[0] == solution.RAISES:
        body = textwrap.indent("\n".join([*before, last]), "    ")
        return f"try:\n{body}\nexcept {value[1]}:\n    pass\nelse:\n    assert False"
    return "\n".join([*before, f"assert ({last}) == {solution.as_text(value)}"])


def _cardlab(folder: Path) -> float:
    files = {f"class/s{n}/bank/account.py": _work_of(n).encode() for n in range(_CLASS_SIZE)}
    write_files(folder, files | Assignment.load(BANK).contents())
    cost = measure(folder, "autograder", "grade", "class", "--out", "out")
    results = json.loads((folder / "out" / "results.json").read_bytes())["submissions"]
    if [r["score"] for r in results] != [results[0]["max_score"]] * _CLASS_SIZE:
        raise RuntimeError("cardlab did not give every correct submission full marks")
    return cost.cpu / _CLASS_SIZE


def _nbgrader(folder: Path, size: int, checks: list[str]) -> float:
    cells = [new_cell("code", "# The student's code.", "account", solution=True)]
    cells += [new_cell("code", text, f"test_{n}", points=1) for n, text in enumerate(checks)]
    files = {"nbgrader_config.py": b'c.CourseDirectory.course_id = "benchmark"\n'}
    write_files(folder, files | {"source/lab/lab.ipynb": notebook_bytes(new_notebook(cells))})
    measure(folder, "nbgrader", "generate_assignment", "lab")
    notebook = json.loads((folder / "release/lab/lab.ipynb").read_bytes())
    for number in range(size):
        notebook["cells"][0]["source"] = _work_of(number)
        write_files(folder, {f"submitted/s{number}/lab/lab.ipynb": notebook_bytes(notebook)})
    cost = measure(folder, "nbgrader", "autograde", "lab")
    measure(folder, "nbgrader", "export")
    with (folder / "grades.csv").open(newline="") as file:
        if [float(row["score"]) for row in csv.DictReader(file)] != [_CHECKS] * size:
            raise RuntimeError("nbgrader did not give every correct submission full marks")
    return cost.cpu / size


def _pytest(folder: Path, size: int, checks: list[str]) -> float:
    tests = [f"def test_{n}():\n{textwrap.indent(text, '    ')}" for n, text in enumerate(checks)]
    test_file, cpu = "\n".join(["from account import *", *tests]).encode(), 0.0
    for number in range(size):
        files = {"account.py": _work_of(number).encode(), "test_account.py": test_file}
        write_files(folder / str(number), files)
        cpu += measure(folder / str(number), "pytest", "-q", "-p", "no:cacheprovider").cpu
    return cpu / size


def compare(folder: Path, size: int, rounds: int) -> None:
    """The peers get `size` hand-ins. The tools take turns, which spreads any drift evenly."""
    checks = _checks_as_asserts()
    costs = [
        (
            _cardlab(folder / f"cardlab {number}"),
            _nbgrader(folder / f"nbgrader {number}", size, checks),
            _pytest(folder / f"pytest {number}", size, checks),
        )
        for number in range(rounds)
    ]
    print(f"\nThe same {_CHECKS} checks, median of {rounds} rounds. CPU seconds for each hand-in:")
    for place, name in enumerate(("cardlab grade", "nbgrader", "pytest")):
        print(f"  {name:<30} {statistics.median(each[place] for each in costs):.3f}")
    for place, name, target in ((1, "nbgrader", "   (target: at most 1/40)"), (2, "pytest", "")):
        ratio = statistics.median(each[place] / each[0] for each in costs)
        print(f"  {f'cardlab grade / {name}':<30} 1/{ratio:.0f}{target}")
