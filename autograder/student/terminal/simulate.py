"""`simulate`: the shuffle experiment, from the command line."""

import json
import sys
from argparse import Namespace
from typing import Any

from autograder.assignment.resources import IS_STAFF
from autograder.common.errors import UsageError
from autograder.common.escaping import for_terminal
from autograder.experiment import plots, text
from autograder.experiment.simulation import SHUFFLES, Experiment, Rates, rows_for
from autograder.experiment.trial import NotReady
from autograder.student.terminal.programs import workspace_to_run
from autograder.submission.locate import course_for, deck_file, work_path

_PRINTED_SHUFFLES = 4
_TIMES_COMPARED = (1, 2, 4, 7)


def run(options: Namespace) -> int:
    if options.json and options.show:
        raise UsageError("--show prints text, so it cannot go with --json.")
    if options.plot:  # Say so now, not after the wait.
        if options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UsageError(f"--plot saves .png, .svg or .pdf, not {options.plot.name}.")
        options.plot.parent.mkdir(parents=True, exist_ok=True)
        plots.new_figure(1, 1)
    course = course_for(work_path(options.path), options.course)
    workspace = workspace_to_run(options.path, course, options.reference)
    experiment = workspace.experiment(
        options.deck or deck_file(work_path(options.path)),
        packs=options.packs,
        sessions=options.sessions,
        soft_aces=not options.hard_aces,
        seed=options.seed,
    )
    try:
        with workspace:
            _report(experiment, options)
    except NotReady as reason:
        staff = "\nStaff can add --reference, to run the solutions." if IS_STAFF else ""
        print(f"{reason}{staff}", file=sys.stderr)
        return 1
    return 0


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
        plots.overview(experiment, results).savefig(options.plot)
        print(f"Saved {options.plot}.", file=sys.stderr)


def _plain(rates: Rates) -> dict[str, Any]:
    return {
        name: value._asdict() if isinstance(value, tuple) else value  # type: ignore[attr-defined]
        for name, value in rates._asdict().items()
    }
