"""Looks for a repair: a few changed lines with which all of a part's checks pass.

The search is bounded by counted work, never by the clock, so its result is the same on any machine.
"""

from typing import NamedTuple

from autograder.checking.check_run import Verdicts
from autograder.sandbox.runner import Runner
from autograder.source.patches import Patch
from autograder.source.program import Program


class Repair(NamedTuple):
    patch: Patch
    credit: float = 0  # The share of their marks that the part's failed checks earn.
    is_rewrite: bool = False  # It does the work in another way, so its lines may be innocent.


def can_be_repaired(verdicts: Verdicts) -> bool:
    """To mend a part that has a TODO left would be to write it."""
    return not any(verdict.status in ("todo", "error") for verdict in verdicts.values())


def find_repair(program: Program, runner: Runner, verdicts: Verdicts) -> Repair | None:
    """By edits alone, as in a kit. `verdicts` are those of all the part's checks."""
    if not can_be_repaired(verdicts):
        return None
    # `check` gives its verdict before it needs these.
    from autograder.checking.repairs.search import EditSearch
    from autograder.checking.repairs.trials import Trials

    with Trials(program, runner, verdicts) as trials:
        patch = EditSearch(trials).run()
    return Repair(patch) if patch else None
