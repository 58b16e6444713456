"""The game and the experiment, as numbers for the page to draw.

The experiment's calls are those of experiment.ipynb, so its results can be handed in as that.
"""

import ast
import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any

from autograder.assignment.resources import CARDS
from autograder.common import syntax
from autograder.common.errors import UsageError, suggestion
from autograder.experiment import text
from autograder.experiment.arguments import politely
from autograder.experiment.simulation import SHUFFLES, Experiment, rows_for
from autograder.experiment.statistics import riffle_distances
from autograder.experiment.trial import Trial, open_ended_runner
from autograder.experiment.twenty_one import Table, table_after
from autograder.sandbox.browser_runner import BrowserRunner
from autograder.source.program import Program, program_of
from autograder.web.work import Texts, course, work_in

Chart = dict[str, Any]


def play(files: Texts, seed: int, moves: list[str]) -> Table:
    runner = open_ended_runner(course().limits, BrowserRunner)
    return table_after(
        Trial(program_of(work_in(files), course()), runner, "twentyone"), seed, moves
    )


def experiment(files: Texts, code: str) -> Chart:
    calls = _calls(program_of(work_in(files), course()))
    name, arguments, options = _call_in(code)
    if name not in calls:
        raise UsageError(f"There is no experiment called {name}. {suggestion(name, calls)}")
    with redirect_stdout(io.StringIO()) as said:
        chart = calls[name](*arguments, **options)
    if chart is None:
        raise UsageError(said.getvalue().strip())
    return chart


def _call_in(code: str) -> tuple[str, list[Any], dict[str, Any]]:
    match syntax.body_of(code.strip()):
        case [ast.Expr(ast.Call(ast.Name(name), arguments, keywords))]:
            try:
                options = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                return name, [*map(ast.literal_eval, arguments)], options
            except (TypeError, ValueError):
                pass
    raise UsageError('Write one call, with plain values, such as show_shuffles("simple", times=4).')


def _calls(program: Program) -> dict[str, Callable[..., Chart | None]]:
    def set_up(settings: dict[str, Any]) -> Experiment:
        runner = open_ended_runner(course().limits, BrowserRunner)
        return Experiment(
            program, runner, CARDS, **{n: v for n, v in settings.items() if n != "deck"}
        )

    @politely('show_shuffles("simple", times=4)')
    def show_shuffles(shuffle: str, times: int = 4, **settings: Any) -> Chart:
        decks = set_up(settings).decks(shuffle, times)
        labels = text.deck_labels(decks)
        return {"kind": "decks", "text": text.decks_text(decks), "labels": labels, "decks": decks}

    @politely("plot_return(packs=2)")
    def plot_return(**settings: Any) -> Chart:
        journey = set_up(settings).journey()
        return {"kind": "return", "text": text.return_text(journey), "orders": journey.orders}

    @politely('plot_landings(("simple", 1), ("riffle", 7))')
    def plot_landings(*rows: tuple[str, int], **settings: Any) -> Chart:
        rows, trial = rows or (("simple", 1), ("fisher-yates", 1)), set_up(settings)
        maps = [(f"{name} x {times}", trial.landings(name, times)) for name, times in rows]
        said = (f"{title}: the likeliest landing has {max(map(max, m)):.0%}." for title, m in maps)
        fair = f"A fair shuffle gives each about {1 / trial.size:.0%}, give or take chance."
        return {"kind": "landings", "text": "\n".join([*said, fair]), "maps": maps}

    @politely("plot_riffles()")
    def plot_riffles() -> Chart:
        distances = riffle_distances(52, 12)
        said = ", ".join(f"{distance:.2f}" for distance in distances)
        return {"kind": "riffles", "text": f"After 1 to 12 riffles: {said}", "distances": distances}

    @politely("compare_outcomes(times=[1, 4], games=300)")
    def compare_outcomes(
        shuffles: Sequence[str] | str = tuple(SHUFFLES),
        times: Sequence[int] | int = (1, 2, 4, 7),
        games: int = 300,
        **settings: Any,
    ) -> Chart:
        results = list(set_up(settings).outcomes(rows_for(shuffles, times), games))
        rows = [
            (r.shuffle, r.times, [rate[1:] for rate in (r.player, r.dealer, r.tie)])
            for r in results
        ]
        return {"kind": "outcomes", "text": text.rates_text(results), "rows": rows}

    found = (show_shuffles, plot_return, plot_landings, plot_riffles, compare_outcomes)
    return {each.__name__: each for each in found}
