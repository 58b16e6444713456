"""The game and the experiment, as numbers for the page to draw.

The experiment's calls are those of experiment.ipynb, so its results can be handed in as that.
"""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from autograder.assignment.resources import CARDS
from autograder.common import syntax
from autograder.common.errors import UsageError, suggestion
from autograder.experiment import text
from autograder.experiment.arguments import with_checked_arguments
from autograder.experiment.simulation import SHUFFLES, Experiment, rows_for
from autograder.experiment.statistics import riffle_distances
from autograder.experiment.twenty_one import Table, table_after
from autograder.student.browser.work import Texts, as_bytes, workspace_of
from autograder.student.workspace import Workspace

Chart = dict[str, Any]


def play(files: Texts, seed: int, moves: list[str]) -> Table:
    return table_after(workspace_of(as_bytes(files)).trial("twentyone"), seed, moves)


def experiment(files: Texts, code: str) -> Chart:
    calls = _calls(workspace_of(as_bytes(files)))
    name, arguments, options = _call_in(code)
    if name not in calls:
        raise UsageError(f"There is no experiment called {name}. {suggestion(name, calls)}")
    return calls[name](*arguments, **options)


def _call_in(code: str) -> tuple[str, list[Any], dict[str, Any]]:
    match syntax.body_of(code.strip()):
        case [ast.Expr(ast.Call(ast.Name(name), arguments, keywords))]:
            try:
                options = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                return name, [*map(ast.literal_eval, arguments)], options
            except (TypeError, ValueError):
                pass
    raise UsageError('Write one call, with plain values, such as show_shuffles("simple", times=4).')


def _calls(workspace: Workspace) -> dict[str, Callable[..., Chart]]:
    def set_up(settings: dict[str, Any]) -> Experiment:
        return workspace.experiment(CARDS, **{n: v for n, v in settings.items() if n != "deck"})

    @with_checked_arguments('show_shuffles("simple", times=4)')
    def show_shuffles(shuffle: str, times: int = 4, **settings: Any) -> Chart:
        decks = set_up(settings).decks(shuffle, times)
        labels = text.deck_labels(decks)
        return {"kind": "decks", "text": text.decks_text(decks), "labels": labels, "decks": decks}

    @with_checked_arguments("plot_return(packs=2)")
    def plot_return(**settings: Any) -> Chart:
        journey = set_up(settings).journey()
        return {"kind": "return", "text": text.return_text(journey), "orders": journey.orders}

    @with_checked_arguments('plot_landings(("simple", 1), ("riffle", 7))')
    def plot_landings(*rows: tuple[str, int], **settings: Any) -> Chart:
        rows, trial = rows or (("simple", 1), ("fisher-yates", 1)), set_up(settings)
        maps = [(f"{name} x {times}", trial.landings(name, times)) for name, times in rows]
        said = (f"{title}: the likeliest landing has {max(map(max, m)):.0%}." for title, m in maps)
        fair = f"A fair shuffle gives each about {1 / trial.size:.0%}, give or take chance."
        return {"kind": "landings", "text": "\n".join([*said, fair]), "maps": maps}

    @with_checked_arguments("plot_riffles()")
    def plot_riffles() -> Chart:
        distances = riffle_distances(52, 12)
        said = ", ".join(f"{distance:.2f}" for distance in distances)
        return {"kind": "riffles", "text": f"After 1 to 12 riffles: {said}", "distances": distances}

    @with_checked_arguments("compare_outcomes(times=[1, 4], games=300)")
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
