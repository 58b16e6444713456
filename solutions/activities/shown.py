"""What students call in the lessons and in the experiment. Each runs on their own code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.plugin import Shown, UsageError, Work, activity

from ..checks.support.cards import RANK_LABELS
from . import card_pictures, plots, probes, text
from .simulation import SHUFFLES, Experiment, rows_for
from .statistics import riffle_distances

_SETTINGS = {"packs": int, "sessions": int, "soft_aces": bool, "seed": int, "deck": str | Path}


@activity('show_hand("A 5 8")')
def show_hand(work: Work, ranks: str, scored: bool = True) -> Shown:
    """Draw a hand such as "A 5 8" with its score. Brackets lay a card face down: "A (K)"."""
    numbers = []
    for word in ranks.upper().replace(",", " ").split():
        if word.strip("()") not in RANK_LABELS:
            raise UsageError(f"{word} is no rank. Use {' '.join(RANK_LABELS)}.")
        rank = RANK_LABELS.index(word.strip("()")) + 1
        numbers.append(-rank if "(" in word else rank)
    trial = work.trial("scoring" if scored else "card")
    cards, score = trial.ask(probes.hand_as_made, numbers, scored, call=f"The hand {ranks}")
    caption = f"Your get_score says {score}." if scored else "Your cards"
    faces = [face if is_face_up else None for face, is_face_up in cards]
    return Shown(f"{ranks}: {caption}", card_pictures.table([(caption, faces)]))


@activity("show_two_stacks(6)")
def show_two_stacks(work: Work, size: int = 6) -> Shown:
    """Watch your simple_shuffle move 1 to 13 cards, one at a time."""
    if size not in range(1, 14):
        raise UsageError("Choose a size from 1 to 13.")
    trial = work.trial("simple_shuffle")
    steps = trial.ask(probes.moves_of_simple_shuffle, size, call="simple_shuffle")
    lines = (" ".join(str(list(pile)) for pile in piles) for piles in steps)
    return Shown("\n".join(lines), card_pictures.stack_steps(steps))


@activity('show_shuffles("simple", times=4)', **_SETTINGS)
def show_shuffles(work: Work, shuffle: str, times: int = 4, **settings: Any) -> Shown:
    """Draw the deck, top card first, after each shuffle."""
    decks = Experiment(work, **settings).decks(shuffle, times)
    return Shown(text.decks_text(decks), card_pictures.decks(text.deck_labels(decks), decks))


@activity("plot_return(packs=2)", **_SETTINGS)
def plot_return(work: Work, **settings: Any) -> Shown:
    """Repeat the simple shuffle, until the deck is back where it started. Each column is a deck."""
    journey = Experiment(work, **settings).journey()
    return Shown(text.return_text(journey), plots.returning(journey), adds_to_picture=True)


@activity('plot_landings(("simple", 1), ("riffle", 7))', **_SETTINGS)
def plot_landings(work: Work, *rows: tuple[str, int], **settings: Any) -> Shown:
    """For each (shuffle, times), a heat map of where each card lands."""
    experiment = Experiment(work, **settings)
    maps = experiment.landing_maps(rows or (("simple", 1), ("fisher-yates", 1)))
    lines = [f"{title}: the likeliest landing has {max(map(max, m)):.0%}." for title, m in maps]
    lines.append(f"A fair shuffle gives each about {1 / experiment.size:.0%}, give or take chance.")
    return Shown("\n".join(lines), plots.landings(maps))


@activity("plot_riffles()")
def plot_riffles(work: Work) -> Shown:
    """How far 52 cards are from fair after each riffle. This is computed exactly."""
    distances = riffle_distances(52, 12)
    figures = ", ".join(f"{distance:.2f}" for distance in distances)
    return Shown(f"After 1 to 12 riffles: {figures}", plots.riffles(distances))


@activity("compare_outcomes(times=[1, 4], games=300)", **_SETTINGS)
def compare_outcomes(
    work: Work,
    shuffles: Sequence[str] | str = tuple(SHUFFLES),
    times: Sequence[int] | int = (1, 2, 4, 7),
    games: int = 300,
    **settings: Any,
) -> Shown:
    """Play many games after each kind and number of shuffles.

    It also takes packs, sessions, soft_aces and seed.
    """
    results = list(Experiment(work, **settings).outcomes(rows_for(shuffles, times), games))
    return Shown(text.rates_text(results), plots.outcomes(results), adds_to_picture=True)
