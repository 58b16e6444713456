"""On real students' programs: how many are repaired, in how many lines, and is a line named?"""

import json
import re
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.sandbox.process import usable_cores
from autograder.staff.release.kit import write_files
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.wording import terminal
from benchmarks.measure import measure, seconds_until
from benchmarks.real_tasks import PART, Task, agrees, answers, write_assignment

_TIMED = 12  # Runs of `check`, for each task.


class Wrong(NamedTuple):
    folder: Path
    repair_size: int | None
    holds: bool  # The repair, on fresh inputs.
    holds_when_harder: bool
    has_line: bool  # From `check`.
    message: str


class Measured(NamedTuple):
    wrong: list[Wrong]
    correct_scores: list[float]
    cpu: float  # Of grading the wrong ones.
    waits: list[float]  # Until `check` prints a line.


def measure_task(task: Task, folder: Path, every: int, first: int) -> Measured:
    fresh, harder, held_out = write_assignment(task, folder)
    correct, _ = _graded(folder, "correct", {n: task.correct[n] for n in held_out[first::every]})
    sample = {name: task.wrong[name] for name in sorted(task.wrong)[first::every]}
    graded, cpu = _graded(folder, "wrong", sample)
    failing = {name: part for name, part in graded.items() if part["score"] < part["max_score"]}
    (right,) = answers(folder, [task.reference], fresh + harder)
    folders = [folder / "wrong" / name for name in failing]
    with ProcessPoolExecutor(usable_cores()) as pool:
        checked = list(pool.map(_checked, folders))
    wrong = []
    for (name, part), at, (has_line, message) in zip(
        failing.items(), folders, checked, strict=True
    ):
        size, is_right = None, [False]
        if repair := part["repair"]:
            (got,) = answers(folder, [patched(sample[name], repair["patch"])], fresh + harder)
            size, is_right = len(repair["lines"]), list(map(agrees, got, right))
        wrong.append(Wrong(at, size, all(is_right[: len(fresh)]), all(is_right), has_line, message))
    with_lines = [each.folder for each in wrong if each.has_line]
    timed = with_lines[:: len(with_lines) // _TIMED or 1]
    waits = [seconds_until(folder, ["Look at "], "check", str(each))[0] for each in timed]
    return Measured(wrong, [part["score"] for part in correct.values()], cpu, waits)


def _graded(folder: Path, name: str, sources: dict[str, str]) -> tuple[dict[str, Any], float]:
    write_files(folder / name, {f"{n}/task/{PART}.py": s.encode() for n, s in sources.items()})
    cost = measure(folder, "autograder", "grade", name, "--out", f"{name}-graded")
    results = json.loads((folder / f"{name}-graded" / "results.json").read_bytes())["submissions"]
    return {each["student"]: each["parts"][0] for each in results}, cost.cpu


def _checked(work: Path) -> tuple[bool, str]:
    """As a student sees it: with no hidden cases, and nothing to borrow from."""
    course = default_course(Assignment.load(work.parents[1]))
    with Workspace(load_submission(work, course.assignment), course) as workspace:
        result = workspace.locate(workspace.check()).result
    first = terminal.first_to_fix(result)
    return bool(first and first[1]["where"]), terminal.summary(result)


def patched(source: str, diff: str) -> str:
    lines, new, at = source.split("\n"), [], 0
    for row in diff.split("\n")[2:-1]:
        if hunk := re.match(r"@@ -(\d+)", row):
            new += lines[at : int(hunk[1]) - 1]
            at = int(hunk[1]) - 1
        elif row[0] in " +-":
            at += int(row[0] != "+")
            if row[0] != "-":
                new.append(row[1:])
    return "\n".join(new + lines[at:])


def figures(tasks: list[Measured]) -> Iterator[str]:
    wrong = [each for task in tasks for each in task.wrong]
    sizes = [each.repair_size for each in wrong]
    for title, found, target in (
        ("A repair of 1 line", [size == 1 for size in sizes], "none"),
        ("At most 3 lines", [bool(size and size <= 3) for size in sizes], "at least 62%"),
        ("At most 5 lines", [bool(size and size <= 5) for size in sizes], "at least 78%"),
        ("Any size", [bool(size) for size in sizes], "beyond 90.8%"),
        (
            "Repairs that hold on fresh inputs",
            [e.holds for e in wrong if e.repair_size],
            "at least 97%",
        ),
        (
            "The same, with harder inputs",
            [e.holds_when_harder for e in wrong if e.repair_size],
            "none",
        ),
        ("check names a line", [each.has_line for each in wrong], "at least 50%"),
        ("Correct, and loses a mark", [s < 10 for t in tasks for s in t.correct_scores], "none"),
    ):
        count = f"{sum(found)} of {len(found)}"
        yield f"  {title:<34}{count:>11} {sum(found) / (len(found) or 1):5.0%}   (target: {target})"


def median_wait(tasks: list[Measured]) -> float:
    return statistics.median(wait for task in tasks for wait in task.waits)


def messages_to_read(tasks: list[Measured]) -> str:
    """Each program for which a line is named, with what its student would be told."""
    pieces = []
    for each in (each for task in tasks for each in task.wrong if each.has_line):
        lines = (each.folder / "task" / f"{PART}.py").read_text("utf-8").rstrip().split("\n")
        listing = "\n".join(f"{n:>3} {line}" for n, line in enumerate(lines, 1) if line.strip())
        pieces.append(f"===== {each.folder.name}\n{listing}\n\n{each.message}\n")
    return "\n".join(pieces)
