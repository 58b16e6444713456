"""On beginners' drafts: is the right line found, are the marks in proportion, and at what cost?"""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Cost, measure, seconds_until
from tests.shared.draft_class import Marked, marked, write_drafts


def grade_drafts(drafts: Path, folder: Path) -> tuple[dict[str, Marked], Cost]:
    labels = write_drafts(drafts, folder / "class")
    cost = measure(folder, "autograder", "grade", "class", "--out", "out")
    results = json.loads((folder / "out" / "results.json").read_bytes())["submissions"]
    return {each["student"]: marked(labels[each["student"]], each) for each in results}, cost


def figures(drafts: list[Marked]) -> Iterator[str]:
    slips, ideas, dodges = (
        [each for each in drafts if each.label.kind == kind] for kind in ("slip", "idea", "dodge")
    )
    for title, found, target in (
        ("The line is right, slips", [d.is_right for d in slips], "at least 85%"),
        ("The same, with misunderstandings", [d.is_right for d in slips + ideas], "at least 70%"),
        ("The line is wrong", [d.is_wrong for d in slips + ideas], "at most 5%"),
        ("Slips that keep half the part", [d.share >= 0.5 for d in slips], "at least 90%"),
        ("Dodges that keep over a third", [d.share > 1 / 3 + 1e-9 for d in dodges], "none"),
        ("Drafts that keep the whole part", [d.share == 1 for d in drafts], "none"),
    ):
        count = f"{sum(found)} of {len(found)}"
        yield f"  {title:<34}{count:>9} {sum(found) / (len(found) or 1):5.0%}   (target: {target})"
    if fair := [d.is_near_its_fair_mark for d in drafts if d.label.fair_share is not None]:
        count, share = f"{sum(fair)} of {len(fair)}", sum(fair) / len(fair)
        yield f"  {'Within a fifth of the fair mark':<34}{count:>9} {share:5.0%}   (target: 85%)"


def waits(folder: Path, drafts: dict[str, Marked]) -> tuple[float, float]:
    """Median seconds until `check` prints its verdict, and until it names the line."""
    slips = [name for name, draft in drafts.items() if draft.label.kind == "slip"]
    runs = [
        seconds_until(folder / "class" / name, ["thing to fix", "Look at "], "check")
        for name in slips
    ]
    verdict, line = (statistics.median(each) for each in zip(*runs, strict=True))
    return verdict, line
