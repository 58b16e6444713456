"""What `grade`, `mark` and `export` have in common."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autograder.common.escaping import one_line
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.grade.arrivals import student_named
from autograder.staff.marks.choices import confirming
from autograder.staff.marks.final import Final
from autograder.staff.marks.holds import KINDS
from autograder.staff.marks.results import who


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(one_line(line))


def confirm(folder: GradedFolder, named: Sequence[str]) -> None:
    if not named:
        return
    students = {student_named(each, folder.records(), "--confirm") for each in named}
    rules = folder.rules()
    for final in (final for final in folder.finals() if final.result["student"] in students):
        folder.ledger.record(confirming(final, folder.decisions, rules), "--confirm")


def held_lines(
    finals: Sequence[Final], heading: str, out: Path, most: int | None = None
) -> Iterator[str]:
    """By kind, each with the step that settles it. `most` students are named for each kind."""
    held = [final for final in finals if final.holds]
    if held:
        yield f"{heading} ({len(held)}):"
    for name, kind in KINDS.items():
        lines = [
            f"    {who(final.result)}: {hold.text[:300]}"
            for final in held
            for hold in final.holds
            if hold.kind == name
        ]
        if lines:
            yield f"  {kind.title}. {kind.step.format(folder=out)}"
            yield from lines[:most]
        if most is not None and len(lines) > most:
            yield f"    ... and {len(lines) - most} more, on the class page."
