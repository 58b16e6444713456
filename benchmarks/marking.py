"""After `grade`: the search for copies, and the marking page's speed."""

import json
import statistics
import time
from pathlib import Path
from urllib.request import urlopen

from benchmarks.measure import Cost, measure
from benchmarks.peers import write_without_similarity
from tests.shared.copies import write_class_with_copies, write_mixed_class
from tests.shared.marking_page import marking_page

HONEST = Path(__file__).with_name("honest.toml")
_ANSWERS = "".join(f"## {number}.\n\nA few words of an answer.\n\n" for number in (1, 2, 3, 4))


def copies_found(folder: Path, copies: int, rewrites: bool) -> tuple[int, int, int]:
    """Count the copies reported, the honest students reported, and all honest students."""
    sources = write_class_with_copies(HONEST, folder / "class", copies, rewrites)
    measure(folder, "autograder", "grade", "class", "--out", "out")
    results = json.loads((folder / "out" / "results.json").read_bytes())["submissions"]
    named = {r["student"]: {sources.get(s["to"], s["to"]) for s in r["similar"]} for r in results}
    honest = named.keys() - sources.keys()
    found = sum(source in named[name] for name, source in sources.items())
    # Someone who was copied is rightly paired with their copies, but with nobody else.
    return found, sum(bool(named[name] - {name}) for name in honest), len(honest)


def costs(folder: Path, size: int, pairs: int) -> tuple[list[float], float, float]:
    """What similarity adds in each pair of runs, peak memory, and seconds to the next answer."""
    write_mixed_class(HONEST, folder / "class", size)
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
