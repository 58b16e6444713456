"""`simulate`: the shuffle experiment, from the command line."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from autograder.plugin import (
    Picture,
    UsageError,
    Work,
    for_terminal,
    require_matplotlib,
    save_pictures,
)

from . import plots, text
from .simulation import SHUFFLES, Experiment, Rates, rows_for
from .statistics import riffle_distances

_PRINTED_SHUFFLES = 4
_TIMES_COMPARED = (1, 2, 4, 7)


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise ArgumentTypeError(f"{typed!r} is not a whole number above 0")
    return int(typed)


def _count(typed: str) -> int:
    return 0 if typed == "0" else _positive(typed)


def simulate_options(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("--shuffle", choices=SHUFFLES, action="append", help="default: compare them all")
    option("--times", type=_count, action="append", help="shuffles before a game; may be repeated")
    option("--packs", type=_positive, default=1, help="packs in the shoe (default: 1)")
    option("--games", type=_positive, default=1000, help="games for each row (default: 1000)")
    option("--sessions", type=_positive, default=10, help="at most, in a game (default: 10)")
    option("--seed", type=int, default=0, help="the same seed gives the same results")
    option("--deck", type=Path, metavar="FILE", help="a file of cards (default: cards.txt)")
    option("--hard-aces", action="store_true", help="an ace always counts 1")
    option("--json", action="store_true", help="print the results as JSON")
    option("--plot", type=Path, metavar="FILE", help="save the pictures as .png, .svg or .pdf")
    option("--show", action="store_true", help="print every deal")


def simulate(work: Work, options: Namespace) -> None:
    if options.json and options.show:
        raise UsageError("--show prints text, so it cannot go with --json.")
    if options.plot:  # Say so now, not after the wait.
        if options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UsageError(f"--plot saves .png, .svg or .pdf, not {options.plot.name}.")
        options.plot.parent.mkdir(parents=True, exist_ok=True)
        require_matplotlib()
    soft_aces = not options.hard_aces
    _report(
        Experiment(work, options.deck, options.packs, options.sessions, soft_aces, options.seed),
        options,
    )


def _report(experiment: Experiment, options: Namespace) -> None:
    shuffles = options.shuffle or list(SHUFFLES)
    rows = rows_for(shuffles, options.times or ([1] if options.shuffle else _TIMES_COMPARED))
    if not options.json:
        for shuffle in (name for name in ("simple", "fisher-yates") if name in shuffles):
            decks = experiment.decks(shuffle, _PRINTED_SHUFFLES)
            print(f"The {shuffle} shuffle, top card first:\n{text.decks_text(decks)}")
            print(f"{text.return_text(experiment.journey())}\n" if shuffle == "simple" else "")

    def show(number: int, deals: str) -> None:
        print(f"--- Game {number} ---\n{for_terminal(deals)}")

    results = list(experiment.outcomes(rows, options.games, show if options.show else None))
    if options.json:
        names = ("packs", "sessions", "soft_aces", "seed")
        settings = {name: getattr(experiment, name) for name in names}
        print(
            json.dumps({"format": 1, **settings, "results": list(map(_plain, results))}, indent=2)
        )
    else:
        print(text.rates_text(results))
    if options.plot:
        save_pictures(_pictures(experiment, results), options.plot)
        print(f"Saved {options.plot}.", file=sys.stderr)


def _pictures(experiment: Experiment, results: list[Rates]) -> list[Picture]:
    """All those that are about the shuffles that were run."""
    most_times = {row.shuffle: row.times for row in sorted(results, key=lambda row: row.times)}
    maps = experiment.landing_maps(list(most_times.items()))
    pictures = [plots.outcomes(results), plots.landings(maps)]
    if "simple" in most_times:
        pictures.append(plots.returning(experiment.journey()))
    if "riffle" in most_times:
        pictures.append(plots.riffles(riffle_distances(52, 12)))
    return pictures


def _plain(rates: Rates) -> dict[str, Any]:
    return {
        name: value._asdict() if isinstance(value, tuple) else value  # type: ignore[attr-defined]
        for name, value in rates._asdict().items()
    }
