"""The experiment's pictures. Each function draws on a matplotlib figure or a part of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from autograder.common.errors import UsageError
from autograder.experiment.simulation import Experiment, Journey, Rates
from autograder.experiment.statistics import riffle_distances

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase

# Told apart by shape as well as by colours that colour-blind readers can separate.
_STYLES = {
    "none": ("#666666", "s"),
    "simple": ("#D55E00", "o"),
    "fisher-yates": ("#0072B2", "D"),
    "riffle": ("#009E73", "^"),
}


def new_figure(width: float, height: float) -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise UsageError("Plots need matplotlib: python -m pip install matplotlib") from None
    return Figure((width, height), dpi=100, layout="constrained")


def draw_outcomes(figure: FigureBase, results: Sequence[Rates]) -> None:
    shuffles = list(dict.fromkeys(row.shuffle for row in results))
    titles = {"player": "Player wins", "dealer": "Dealer wins", "tie": "Ties"}
    panels = figure.subplots(1, 3)
    for axes, (outcome, title) in zip(panels, titles.items(), strict=True):
        for index, shuffle in enumerate(shuffles):
            rows = [row for row in results if row.shuffle == shuffle]
            rates = [getattr(row, outcome) for row in rows]
            nudge = 0.07 * (index - (len(shuffles) - 1) / 2)  # Keeps the intervals apart.
            colour, marker = _STYLES[shuffle]
            axes.errorbar(
                [row.times + nudge for row in rows],
                [100 * rate.rate for rate in rates],
                [[100 * (r.rate - r.low) for r in rates], [100 * (r.high - r.rate) for r in rates]],
                color=colour, marker=marker, markersize=4, linewidth=1, linestyle=":",
                capsize=2, label=shuffle,
            )  # fmt: skip
        times = sorted({row.times for row in results})
        axes.set(title=title, xlabel="shuffles before each game", xticks=times)
        axes.set(xlim=(times[0] - 0.6, times[-1] + 0.6), ylim=(0, None))
        _tidy(axes)
    panels[0].set_ylabel("% of sessions, with 95% interval")
    panels[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def draw_landings(
    figure: FigureBase, experiment: Experiment, rows: Sequence[tuple[str, int]]
) -> None:
    panels = figure.subplots(1, len(rows), sharey=True, squeeze=False)[0]
    edge = experiment.size + 0.5
    for axes, (shuffle, times) in zip(panels, rows, strict=True):
        shares = experiment.landings(shuffle, times)
        relative = [[share * len(row) for share in row] for row in shares]
        picture = axes.imshow(relative, "Blues", vmin=0, vmax=4, extent=(0.5, edge, edge, 0.5))
        axes.set(title=shuffle if shuffle == "none" else f"{shuffle} x {times}", xlabel="ends at")
    panels[0].set_ylabel("starts at (1 = top)")
    figure.colorbar(picture, ax=panels, extend="max", shrink=0.7, label="chance (1 = fair)")


def draw_return(axes: Axes, journey: Journey) -> None:
    shuffles, size = len(journey.orders) - 1, max(map(max, journey.orders))
    columns = list(zip(*journey.orders, strict=True))
    edges = (-0.5, shuffles + 0.5, size + 0.5, 0.5)
    picture = axes.imshow(columns, "viridis", aspect="auto", extent=edges, interpolation="nearest")
    axes.figure.colorbar(picture, ax=axes, label="where the card began")
    axes.set(xlabel="simple shuffles", ylabel="place in the deck (1 = top)")
    axes.set_title(f"{'Back' if journey.is_back else 'Not yet back'} at the start after {shuffles}")


def draw_riffles(axes: Axes) -> None:
    riffles = range(1, 13)
    axes.plot(riffles, riffle_distances(52, len(riffles)), color=_STYLES["riffle"][0], marker="^")
    axes.axhline(0.5, color="#999999", linewidth=0.8, linestyle="--")
    axes.set(
        xlabel="riffles", ylabel="distance from fair (0 = fair)", xticks=riffles, ylim=(0, 1.05)
    )
    axes.set_title("52 cards are mixed by about seven riffles")
    _tidy(axes)


def overview(experiment: Experiment, results: Sequence[Rates]) -> Figure:
    """Every picture that bears on the shuffles that were run."""
    most_times = {row.shuffle: row.times for row in sorted(results, key=lambda row: row.times)}
    curves = [name for name in ("simple", "riffle") if name in most_times]
    figure = new_figure(12, 10 if curves else 7)
    bands = figure.subfigures(3 if curves else 2, 1, squeeze=False)[:, 0]
    draw_outcomes(bands[0], results)
    draw_landings(bands[1], experiment, list(most_times.items()))
    for index, name in enumerate(curves, 1):
        axes = bands[2].add_subplot(1, len(curves), index)
        if name == "simple":
            draw_return(axes, experiment.journey())
        else:
            draw_riffles(axes)
    return figure


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#eeeeee")
