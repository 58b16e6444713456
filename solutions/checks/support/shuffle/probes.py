"""Probes for the shuffles. `part` says which one."""

from collections.abc import Callable
from typing import Any, TypedDict

from autograder.plugin import Lab, Raised, Tally, probe

GRID = 12  # Points for random(). It divides evenly by 2, 3 and 4, and shows up rounding.


class Outcome(TypedDict):
    order: list[int] | Raised
    sizes: list[int]  # How many answers each draw had.
    answers: list[int]
    used: list[str]


@probe
def trial_of(lab: Lab, part: str, cards: list[Any], caught: list[Any]) -> Callable[[], Any]:
    """A function that shuffles these cards afresh, and gives their order or else None."""
    rng, numbers = lab.chance.rng, lab.numbering(cards)
    shuffle = lab.shuffle_deck if part == "twentyone" else lab.fisher_yates_shuffle
    make = list if part == "twentyone" else lab.deck

    def trial() -> object:
        pile = make(cards)
        try:
            shuffle(pile, rng)
        except (NotImplementedError, MemoryError):
            raise
        except Exception as error:
            caught[:] = caught or [lab.raised(error)]
            return None
        return numbers(pile)

    return trial


@probe
def runs_of(lab: Lab, part: str, size: int, scripts: list[list[int]]) -> list[Outcome]:
    """One run for each script of draws, up to the first that raises."""
    caught: list[Any] = []
    trial = trial_of(lab, part, lab.pack(size), caught)
    runs: list[Outcome] = []
    for script in scripts:
        with lab.chance.scripted(script) as run:
            order = trial()
        runs.append(
            {
                "order": caught[0] if caught else order,
                "sizes": run.sizes[:1000] if size < 1000 else [],
                "answers": run.answers if len(run.answers) <= 20 else [],
                "used": sorted(run.used),
            }
        )
        if caught:
            break
    return runs


@probe
def once(lab: Lab, part: str, size: int, script: list[int]) -> Outcome:
    return runs_of(lab, part, size, [script])[0]


@probe
def walked(lab: Lab, part: str, size: int, grid: int) -> Tally | None:
    return lab.chance.walk(trial_of(lab, part, lab.pack(size), []), grid)


@probe
def sampled(lab: Lab, part: str, size: int, times: int) -> Tally:
    return lab.chance.sample(trial_of(lab, part, lab.pack(size), []), times)


@probe
def with_twins(lab: Lab, part: str) -> Tally:
    trial = trial_of(lab, part, [lab.Card(5, 1) for _ in range(3)], [])
    return lab.chance.walk(trial, 12) or lab.chance.sample(trial, 300)
