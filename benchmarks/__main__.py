"""Compares cardlab with nbgrader and plain pytest, as ratios within one run."""

import argparse
import csv
import json
import os
import platform
import statistics
import tempfile
from pathlib import Path
from unittest import mock

from autograder.common.archives import zipped
from autograder.sandbox.process import usable_cores
from benchmarks import browser, feedback, marking, peers, real_students, real_tasks, same_work
from benchmarks.measure import Cost, measure
from tests.shared import submissions
from tests.shared.browser import PYODIDE, chromium_path


def grade(folder: Path, size: int, watch_memory: bool = False) -> Cost:
    submissions.write_class(folder / "class", size)
    cost = measure(
        folder, "autograder", "grade", "class", "--out", "out", watch_memory=watch_memory
    )
    results = json.loads((folder / "out" / "results.json").read_bytes())["submissions"]
    if [result["score"] for result in results] != [100] * size:
        raise RuntimeError("cardlab did not give every correct submission full marks")
    return cost


def nbgrader(folder: Path, size: int) -> Cost:
    peers.write_nbgrader_source(folder)
    measure(folder, "nbgrader", "generate_assignment", "lab")
    for number in range(size):
        peers.write_nbgrader_student(folder, number)
    cost = measure(folder, "nbgrader", "autograde", "lab")
    measure(folder, "nbgrader", "export")
    with (folder / "grades.csv").open(newline="") as file:
        if [float(row["score"]) for row in csv.DictReader(file)] != [15] * size:
            raise RuntimeError("nbgrader did not give every correct submission full marks")
    return cost


def plain_pytest(folder: Path, size: int) -> Cost:
    folders = [peers.write_pytest_student(folder / str(n), n) for n in range(size)]
    costs = [measure(each, "pytest", "-q", "-p", "no:cacheprovider") for each in folders]
    return Cost(sum(cost.cpu for cost in costs), sum(cost.wall for cost in costs))


def check(folder: Path, size: int) -> Cost:
    submissions.write_class(folder, size)
    costs = [measure(folder / f"student{n}", "autograder", "check") for n in range(size)]
    return Cost(sum(cost.cpu for cost in costs), sum(cost.wall for cost in costs))


def compare(folder: Path, size: int, rounds: int) -> None:
    tools = {
        "cardlab grade": grade,
        "nbgrader": nbgrader,
        "pytest": plain_pytest,
        "cardlab check": check,
    }
    costs: dict[str, list[Cost]] = {name: [] for name in tools}
    for number in range(rounds):  # Taking turns spreads any drift in the machine's speed evenly.
        for name, tool in tools.items():
            costs[name].append(tool(folder / f"{name} {number}", size))
    print(f"\n{size} submissions, median of {rounds} rounds. Seconds for each submission:")
    for name, runs in costs.items():
        cpu, wall = (statistics.median(run[i] for run in runs) / size for i in (0, 1))
        print(f"  {name:<30} CPU {cpu:5.2f}   wall {wall:5.2f}")
    for ours, theirs, target in (
        ("cardlab grade", "nbgrader", "CPU at most 0.20"),
        ("cardlab check", "pytest", "at most 1.6"),
    ):
        pairs = list(zip(costs[ours], costs[theirs], strict=True))
        cpu, wall = (statistics.median(a[i] / b[i] for a, b in pairs) for i in (0, 1))
        print(
            f"  {f'{ours} / {theirs}':<30} CPU {cpu:5.2f}   wall {wall:5.2f}   (target: {target})"
        )


def drafts(folder: Path, file: Path, size: int) -> None:
    before = nbgrader(folder / "nbgrader 1", size)
    marked, cost = feedback.grade_drafts(file, folder)
    theirs = (before.cpu + nbgrader(folder / "nbgrader 2", size).cpu) / (2 * size)
    print(
        f"\n{len(marked)} drafts, from {file.name}", *feedback.figures([*marked.values()]), sep="\n"
    )
    ours = cost.cpu / len(marked)
    print(
        f"  CPU, grade / nbgrader: {ours:.2f} s / {theirs:.2f} s = {ours / theirs:.2f} (target: 1)"
    )
    before = plain_pytest(folder / "pytest 1", size)
    verdict, line = feedback.waits(folder, marked)
    one_run = (before.wall + plain_pytest(folder / "pytest 2", size).wall) / (2 * size)
    print(f"  cardlab check on a slip, in plain pytest runs of {one_run:.2f} s:")
    print(f"    the verdict after {verdict / one_run:.1f}")
    print(f"    the line after {line / one_run:.1f} (target: at most 3)")


def real(folder: Path, options: argparse.Namespace) -> None:
    size = options.size // 4 or 1
    theirs = nbgrader(folder / "nbgrader 1", size).cpu
    one_run = plain_pytest(folder / "pytest 1", size).wall
    tasks = [
        real_students.measure_task(task, folder / task.name, options.every, options.first)
        for task in real_tasks.read_tasks(options.real)
    ]
    theirs = (theirs + nbgrader(folder / "nbgrader 2", size).cpu) / (2 * size)
    one_run = (one_run + plain_pytest(folder / "pytest 2", size).wall) / (2 * size)
    print(
        f"\nReal students' programs, in {len(tasks)} tasks", *real_students.figures(tasks), sep="\n"
    )
    ours = sum(task.cpu for task in tasks) / sum(len(task.wrong) for task in tasks)
    print(
        f"  CPU, grade / nbgrader: {ours:.2f} s / {theirs:.2f} s = {ours / theirs:.2f} (target: 1)"
    )
    wait = real_students.median_wait(tasks) / one_run
    print(f"  check names the line after {wait:.1f} plain pytest runs (target: at most 3)")
    if options.messages:
        options.messages.write_text(real_students.messages_to_read(tasks), "utf-8")


def web(folder: Path, size: int) -> None:
    folder.mkdir()
    measure(folder, "autograder", "release", "--out", "out", "--pyodide", PYODIDE)
    modules = map(submissions.correct_modules, range(size))
    works = [zipped({f"{name}.py": text.encode() for name, text in m.items()}) for m in modules]
    before = check(folder / "native 1", size)
    loading, times = browser.check_all_seconds(folder / "out" / "web", works)
    native = (before.wall + check(folder / "native 2", size).wall) / (2 * size)
    megabytes = browser.gzipped_size(folder / "out" / "web") / 1e6
    print(f"\nThe browser edition: {megabytes:.1f} MB gzipped (target: at most 10)")
    print(f"  Python is ready after {loading:.1f} s. `cardlab check` takes {native:.2f} s.")
    for title, seconds in (("first", times[0]), ("median", statistics.median(times))):
        print(f"  Check all / cardlab check, {title}: {seconds / native:.2f} (target: at most 1)")


def after_grading(folder: Path) -> None:
    copies = 40
    for kind, target in (("Disguised", " (target: at least 95%)"), ("Also rewritten", "")):
        found, accused, honest = marking.copies_found(folder / kind, copies, rewrites=not target)
        print(f"\n{kind}: {found} of {copies} copies are reported{target}")
        print(f"  So are {accused} of {honest} honest students (target: at most 1%)")
    waits = []
    for size, pairs in ((100, 8), (1000, 2)):
        shares, megabytes, wait = marking.costs(folder / str(size), size, pairs)
        added = f"{statistics.median(shares):.0%}, from {min(shares):.0%} to {max(shares):.0%}"
        print(f"  {size}: similarity adds {added} (target: 25%), in {megabytes:.0f} MB (500)")
        waits.append(wait)
    print(f"  The next answer, 1,000 / 100: {waits[1] / waits[0]:.2f} (target: at most 2)")


def scale(folder: Path) -> None:
    first, large, last = (grade(folder / str(i), n, True) for i, n in enumerate((100, 1000, 100)))
    small = (first.wall + last.wall) / 2
    print(
        f"\n100 submissions: {first.wall:.0f} s, then {last.wall:.0f} s. 1,000: {large.wall:.0f} s."
    )
    print(f"  ratio {large.wall / small:.1f} (target: at most 11)")
    print(f"  peak memory {large.megabytes:.0f} MB (target: under 500)")


def wasi(folder: Path, size: int, rounds: int) -> None:
    def through_wasi(name: str, count: int) -> Cost:
        with mock.patch.dict(os.environ, CARDLAB_PORTABLE="1"):
            return grade(folder / name, count, watch_memory=True)

    through_wasi("first start", 1)
    natives, guests = [], []
    for number in range(rounds):
        natives.append(grade(folder / f"native {number}", size).cpu / size)
        guests.append(through_wasi(f"wasi {number}", size))
    ours = [cost.cpu / size for cost in guests]
    ratio = statistics.median(a / b for a, b in zip(ours, natives, strict=True))
    theirs = nbgrader(folder / "nbgrader", 5).cpu / 5
    print(f"\n{size} correct hand-ins through WASI, median of {rounds} rounds")
    guest, native = statistics.median(ours), statistics.median(natives)
    print(f"  CPU for each: {guest:.2f} s, natively {native:.2f} s")
    print(f"  WASI / native: {ratio:.2f} (target: at most 2.2)")
    print(f"  WASI / nbgrader: {statistics.median(ours) / theirs:.2f} (target: under 0.5)")
    print(f"  peak memory {max(cost.megabytes for cost in guests):.0f} MB (target: under 600)")


def hang(folder: Path) -> None:
    submissions.write_student(folder / "class" / "hangs", submissions.hanging_modules())
    cost = measure(folder, "autograder", "grade", "class", "--out", "out", "--jobs", 1)
    print(
        f"\nA hang in every part: CPU {cost.cpu:.1f} s, wall {cost.wall:.1f} s (target: at most 15)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--size", type=int, default=20, help="submissions in the comparison")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--only",
        choices=("same", "compare", "drafts", "real", "wasi", "web", "marking", "scale", "hang"),
    )
    parser.add_argument(
        "--drafts", type=Path, default=Path(__file__).with_name("drafts.toml"), metavar="FILE"
    )
    parser.add_argument("--real", type=Path, metavar="ZIP", help="Refactory's data set")
    parser.add_argument("--every", type=int, default=6, metavar="N", help="take each Nth program")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="counting from this one")
    parser.add_argument(
        "--messages", type=Path, metavar="FILE", help="save what check says of them"
    )
    options = parser.parse_args()
    if options.only == "real" and not options.real:
        parser.error("--only real needs the data set: add --real ZIP.")
    if options.only in (None, "web") and not chromium_path():
        parser.error("the web benchmark needs Chromium on the PATH. --only runs another one alone.")
    print(f"Python {platform.python_version()}, {platform.system()}, {usable_cores()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        if options.only in (None, "same"):
            same_work.compare(Path(scratch, "same"), options.size // 2 or 1, options.rounds)
        if options.only in (None, "compare"):
            compare(Path(scratch, "compare"), options.size, options.rounds)
        if options.only in (None, "drafts"):
            drafts(Path(scratch, "drafts"), options.drafts, options.size // 4 or 1)
        if options.only in (None, "real") and options.real:
            real(Path(scratch, "real"), options)
        if options.only in (None, "wasi"):
            wasi(Path(scratch, "wasi"), options.size * 2, options.rounds)
        if options.only in (None, "web"):
            web(Path(scratch, "web"), options.size // 2 or 1)
        if options.only in (None, "marking"):
            after_grading(Path(scratch, "marking"))
        if options.only in (None, "hang"):
            hang(Path(scratch, "hang"))
        if options.only in (None, "scale"):
            scale(Path(scratch, "scale"))


if __name__ == "__main__":
    main()
