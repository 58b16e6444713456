"""After `grade`: the search for copies, and the marking page's speed."""

import json
import re
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from urllib.request import urlopen

import psutil

from benchmarks.copies import HONEST, write_class_with_copies, write_mixed_class
from benchmarks.measure import Cost, measure
from benchmarks.peers import write_without_similarity

_ANSWERS = "".join(f"## {number}.\n\nA few words of an answer.\n\n" for number in (1, 2, 3, 4))


@contextmanager
def marking_page(
    folder: Path, python: str = sys.executable, cwd: Path | None = None
) -> Iterator[str]:
    """Runs `cardlab mark`, and gives the address that it prints. It is killed afterwards."""
    command = [python, "-m", "autograder", "mark", str(folder), "--no-browser"]
    with psutil.Popen(command, cwd=cwd, stdin=DEVNULL, stdout=PIPE, text=True) as server:
        try:
            yield re.findall(r"http\S+", server.stdout.readline())[0]
        finally:
            # `python` may be a launcher, as under Wine, whose child is the real server.
            for process in (*server.children(recursive=True), server):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def copies_found(folder: Path, file: str, copies: int, rewrites: bool) -> tuple[int, int, int]:
    """Count the copies reported, the honest students reported, and all honest students."""
    sources = write_class_with_copies(HONEST / file, folder / "class", copies, rewrites)
    measure(folder, "autograder", "grade", "class", "--out", "out")
    results = json.loads((folder / "out" / "results.json").read_bytes())["submissions"]
    named = {r["student"]: {sources.get(s["to"], s["to"]) for s in r["similar"]} for r in results}
    honest = named.keys() - sources.keys()
    found = sum(source in named[name] for name, source in sources.items())
    # Someone who was copied is rightly paired with their copies, but with nobody else.
    return found, sum(bool(named[name] - {name}) for name in honest), len(honest)


def costs(folder: Path, size: int, pairs: int) -> tuple[list[float], float, float]:
    """What similarity adds in each pair of runs, peak memory, and seconds to the next answer."""
    write_mixed_class(HONEST / "held_out.toml", folder / "class", size)
    for hand_in in (folder / "class").iterdir():
        (hand_in / "answers.md").write_text(_ANSWERS)
    plain_grade = write_without_similarity(folder)
    runs: dict[str, list[Cost]] = {plain_grade: [], "autograder": []}
    for number in range(pairs):
        for name in sorted(runs, reverse=number % 2 == 0):  # So that drift favours neither.
            out = f"{name} {number}"
            runs[name] += [measure(folder, name, "grade", "class", "--out", out, watch_memory=True)]
    shares = [whole.wall / plain.wall - 1 for plain, whole in zip(*runs.values(), strict=True)]
    times, student = [], ""
    with marking_page(folder / "autograder 0") as address:
        for _step in range(90):
            began = time.perf_counter()
            with urlopen(
                f"{address.replace('/?', '/view/1?')}&move=open&student={student}"
            ) as reply:
                student = json.load(reply)["student"]
            times.append(time.perf_counter() - began)
    return shares, max(run.megabytes for run in runs["autograder"]), statistics.median(times)
