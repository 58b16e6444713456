"""The notebooks' pictures and experiments. Each runs the student's own code, in a worker."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.assignment.cards import RANK_LABELS
from autograder.common.errors import UsageError
from autograder.common.templates import environment
from autograder.experiment import plots, text
from autograder.experiment.probes import Face
from autograder.experiment.simulation import SHUFFLES, Experiment, rows_for
from autograder.experiment.trial import Seen
from autograder.plugin import Lab, Plain, probe
from autograder.sandbox.probes import Probe
from autograder.student.notebook import work
from autograder.student.notebook.politeness import politely
from autograder.submission.locate import deck_file


@probe
def hand_as_made(lab: Lab, ranks: list[int], scored: bool) -> tuple[list[tuple[Face, bool]], Plain]:
    cards = lab.cards(ranks)
    faces = [
        ((lab.plain(c.get_rank()), lab.plain(c.get_suit())), bool(c.is_face_up())) for c in cards
    ]
    return faces, lab.plain(lab.get_score(cards)) if scored else None


@probe
def moves_of_simple_shuffle(lab: Lab, size: int) -> list[list[tuple[int, ...]]]:
    cards = lab.pack(size)
    piles, steps, push = [lab.deck(cards)], list[Any](), lab.Stack.push

    def note() -> None:
        if len(steps) < 60:
            steps.append([lab.order(pile, cards) for pile in piles])

    def noted_push(stack: Any, item: Any) -> None:
        push(stack, item)
        if not any(stack is pile for pile in piles):
            piles.append(stack)
        note()

    note()
    shuffle, lab.Stack.push = lab.simple_shuffle, noted_push
    shuffle(piles[0])
    return steps


@politely('show_hand("A 5 8")')
def show_hand(ranks: str, scored: bool = True) -> None:
    """Draw a hand such as "A 5 8" with its score. Brackets lay a card face down: "A (K)"."""
    words = ranks.upper().replace(",", " ").split()
    if unknown := [word for word in words if word.strip("()") not in RANK_LABELS]:
        raise UsageError(f"{unknown[0]} is no rank. Use {' '.join(RANK_LABELS)}.")
    numbers = [(RANK_LABELS.index(w.strip("()")) + 1) * (-1 if "(" in w else 1) for w in words]
    part = "scoring" if scored else "card"
    cards, score = _ask(part, hand_as_made, numbers, scored, call=f"The hand {ranks}")
    _display(
        "text/html", _pictures().hand(cards, f"Your get_score says {score}." if scored else "")
    )


@politely("show_two_stacks(6)")
def show_two_stacks(size: int = 6) -> None:
    """Watch your simple_shuffle move 1 to 13 cards, one at a time."""
    if size not in range(1, 14):
        raise UsageError("Choose a size from 1 to 13.")
    steps = _ask("simple_shuffle", moves_of_simple_shuffle, size, call="simple_shuffle")
    tallest = max(len(pile) for piles in steps for pile in piles)
    _display("text/html", _pictures().stack_steps(steps, tallest))


@politely('show_shuffles("simple", times=4)')
def show_shuffles(shuffle: str, times: int = 4, **settings: Any) -> None:
    """Draw the deck, top card first, after each shuffle."""
    decks = _experiment(settings).decks(shuffle, times)
    _display("text/html", _pictures().decks(text.deck_labels(decks), decks))


@politely("plot_return(packs=2)")
def plot_return(**settings: Any) -> None:
    """Repeat the simple shuffle, until the deck is back where it started. Each column is a deck."""
    journey, figure = _experiment(settings).journey(), plots.new_figure(8, 4)
    plots.draw_return(figure.add_subplot(), journey)
    _show(figure)


@politely('plot_landings(("simple", 1), ("riffle", 7))')
def plot_landings(*rows: tuple[str, int], **settings: Any) -> None:
    """For each (shuffle, times), a heat map of where each card lands."""
    rows = rows or (("simple", 1), ("fisher-yates", 1))
    figure = plots.new_figure(1.5 + 2.8 * len(rows), 3.4)
    plots.draw_landings(figure, _experiment(settings), rows)
    _show(figure)


@politely("plot_riffles()")
def plot_riffles() -> None:
    """How far 52 cards are from fair after each riffle. This is computed exactly."""
    figure = plots.new_figure(7, 3)
    plots.draw_riffles(figure.add_subplot())
    _show(figure)


@politely("compare_outcomes(times=[1, 4], games=300)")
def compare_outcomes(
    shuffles: Sequence[str] | str = tuple(SHUFFLES),
    times: Sequence[int] | int = (1, 2, 4, 7),
    games: int = 300,
    **settings: Any,
) -> None:
    """Play many games after each kind and number of shuffles. Also takes packs, sessions,
    soft_aces and seed."""
    rows = rows_for(shuffles, times)
    results = list(_experiment(settings).outcomes(rows, games, progress=sys.stdout))
    print(text.rates_text(results))
    figure = plots.new_figure(11, 3.6)
    plots.draw_outcomes(figure, results)
    _show(figure)


def _ask(part: str, question: Probe[Seen], *arguments: object, call: str) -> Seen:
    with work.workspace() as workspace:
        return workspace.trial(part).ask(question, *arguments, call=call)


def _experiment(settings: dict[str, Any]) -> Experiment:
    deck = Path(str(settings.pop("deck", deck_file(Path()))))
    return work.workspace().experiment(deck, **settings)


def _pictures() -> Any:
    """The macros of pictures.html."""
    return environment(Path(__file__).parent).get_template("pictures.html").module


def _show(figure: Any) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    _display("image/png", picture.getvalue())


def _display(kind: str, content: str | bytes) -> None:
    from IPython.display import display

    display({kind: content}, raw=True)  # type: ignore[no-untyped-call]
