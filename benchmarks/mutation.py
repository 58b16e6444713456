"""Mutation testing: cosmic-ray's operators change the solutions, and the public checks judge.

Only code between the solution markers is changed, since given code earns and costs no marks.
The exit code is 1 if a mutant survives that equivalent_mutants.toml does not account for.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from difflib import ndiff
from pathlib import Path
from typing import NamedTuple

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from autograder.checking.check_run import CheckRun
from autograder.checking.collection import collect_checks
from autograder.common.errors import UsageError
from autograder.common.text_files import read_toml
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import Program
from autograder.staff.authoring.markers import starter_of
from tests.shared.default_lab import LAB, PARTS, course_with, our_module

EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")


class Mutant(NamedTuple):
    part: str
    source: str

    @property
    def change(self) -> str:
        lines = ndiff(our_module(self.part).splitlines(), self.source.splitlines())
        return " ".join(" ".join(line[2:] for line in lines if line.startswith("+ ")).split())


def mutants(part: str) -> Iterator[Mutant]:
    source = our_module(part)
    starter, seen = starter_of(source, part), {source}
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        if operator.arguments():  # These two need to be told of a variable to work on.
            continue
        occurrence = 0
        while (changed := mutate_code(source, operator(), occurrence)) is not None:
            occurrence += 1
            if changed not in seen and _is_within_markers(changed, starter):
                seen.add(changed)
                yield Mutant(part, changed)


def _is_within_markers(source: str, starter: str) -> bool:
    try:
        return starter_of(source, "") == starter
    except UsageError:  # Removing a given decorator took the marker above it too.
        return False


def survivors_of(part: str) -> tuple[int, list[str]]:
    every = list(mutants(part))
    return len(every), [mutant.change for mutant in every if survives(mutant)]


def survives(mutant: Mutant) -> bool:
    modules = {part: our_module(part) for part in PARTS} | {mutant.part: mutant.source}
    checks = [check for check in collect_checks(LAB) if check.part == mutant.part]
    with SubprocessRunner(course_with().limits) as runner:
        run = CheckRun(Program(modules, course_with()), runner, checks)
        # An error is our fault, so it kills nothing.
        return all(run.verdict(check).status in ("passed", "error") for check in checks)


def main() -> int:
    groups = read_toml(EQUIVALENT)["equivalent"]
    explained = {(group["part"], change) for group in groups for change in group["changes"]}
    totals: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        for part, (count, survivors) in zip(PARTS, pool.map(survivors_of, PARTS), strict=True):
            new = [change for change in survivors if (part, change) not in explained]
            row = {
                "mutants": count,
                "killed": count - len(survivors),
                "equivalent": len(survivors) - len(new),
                "unexplained": len(new),
            }
            totals.update(row)
            print(f"{part:<15}", ", ".join(f"{n} {what}" for what, n in row.items()), flush=True)
            print("".join(f"    SURVIVED: {change}\n" for change in new), end="")
    print(f"{'total':<15}", ", ".join(f"{n} {what}" for what, n in totals.items()))
    return int(totals["unexplained"] > 0)


if __name__ == "__main__":
    sys.exit(main())
