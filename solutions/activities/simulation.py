"""Runs the experiment on one program, in workers, and returns plain numbers."""

import queue
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from autograder.plugin import Trial, UsageError, Work, probe, usable_cores

from . import probes
from .deck_file import in_course_layout
from .probes import Face
from .statistics import Rate, rate_over_games

SHUFFLES = {
    "none": (),
    "simple": ("simple_shuffle",),
    "fisher-yates": ("fisher_yates",),
    "riffle": (),
}  # Each with the parts that it needs.
Seen = TypeVar("Seen")
LARGEST_SHOE = 5000
_CARD_MOVES_IN_A_BATCH = 20_000


class Rates(NamedTuple):
    shuffle: str
    times: int
    games: int
    sessions: int
    player: Rate
    dealer: Rate
    tie: Rate


class Journey(NamedTuple):
    is_back: bool
    orders: Sequence[Sequence[int]]  # At the start and after each shuffle: where each card began.


@dataclass
class Experiment:
    work: Work
    deck: Path | str | None = None
    packs: int = 1
    sessions: int = 10
    soft_aces: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        self._cards = in_course_layout(self.work, Path(self.deck or self.work.file("cards.txt")))
        self.size = len(self._cards) * self.packs
        if not 0 < self.size <= LARGEST_SHOE:
            raise UsageError(f"A shoe holds 1 to {LARGEST_SHOE:,} cards, not {self.size:,}.")

    def decks(self, shuffle: str, times: int) -> list[list[Face]]:
        """The deck, top first, at the start and after each shuffle."""
        faces, orders = self._ask(probes.orders, shuffle, times, False, shuffles=times)
        return [[faces[number - 1] for number in order] for order in orders]

    def journey(self, most: int = 400) -> Journey:
        """Repeat the simple shuffle until the deck is back where it started."""
        return Journey(*self._ask(probes.journey, "simple", most, shuffles=most))

    def landings(self, shuffle: str, times: int, trials: int = 1000) -> list[list[float]]:
        """For each starting place, the share of trials that ended in each place."""
        is_random = shuffle in ("fisher-yates", "riffle")
        trials = max(trials * 52 // max(self.size, 52), 20) if is_random else 1
        counts = self._ask(probes.landings, shuffle, times, trials, shuffles=trials * max(times, 1))
        return [[count / max(sum(row), 1) for count in row] for row in counts]

    def landing_maps(self, rows: Sequence[tuple[str, int]]) -> list[tuple[str, list[list[float]]]]:
        """For each (shuffle, times), a title and its landings."""
        return [(f"{name} x {times}", self.landings(name, times)) for name, times in rows]

    def outcomes(
        self,
        rows: Sequence[tuple[str, int]],
        games: int,
        show: Callable[[int, str], None] | None = None,
    ) -> Iterator[Rates]:
        """Play `games` games for each (shuffle, times). `show` is given each game's deals."""
        if games < 1 or not rows:
            raise UsageError("Play at least one game, after at least one kind of shuffle.")
        parts = ["game", "reader", *(part for name, _ in rows for part in SHUFFLES[_known(name)])]
        workers = 1 if show else min(usable_cores(), 8)
        with ExitStack() as stack:
            idle: queue.SimpleQueue[Trial] = queue.SimpleQueue()
            for _ in range(workers):
                idle.put(
                    Trial(
                        self.work.program, stack.enter_context(self.work.runner.isolated()), *parts
                    )
                )
            pool = ThreadPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            each = pool.map if workers > 1 else map  # A browser has no threads.
            bar = tqdm(
                total=games * len(rows),
                unit="game",
                leave=False,
                file=self.work.progress or sys.stderr,
                disable=True if show else not (self.work.progress or sys.stderr.isatty()),
            )
            stack.enter_context(bar)

            def batch(name: str, times: int, first: int, count: int) -> list[probes.Played]:
                trial, setup = idle.get(), self._setup(show=bool(show))
                try:
                    arguments = setup, name, times, first, count
                    allowance = self._allowance(count * (times + 2))
                    return trial.ask(probes.games, *arguments, call="A game", allowance=allowance)
                finally:
                    idle.put(trial)

            for name, times in rows:
                step = 1 if show else max(_CARD_MOVES_IN_A_BATCH // (self.size * (times + 1)), 1)
                starts = range(0, games, step)
                sizes, counts = (min(step, games - n) for n in starts), []
                for some in each(partial(batch, name, times), starts, sizes):
                    for game, printed in some:
                        counts.append(game)
                        if show:
                            show(len(counts), printed)
                    bar.update(len(some))
                played = [sum(game) for game in counts]
                rates = [rate_over_games(column, played) for column in zip(*counts, strict=True)]
                yield Rates(name, times, games, sum(played), *rates)

    def _ask(self, question: probe[Seen], shuffle: str, *arguments: object, shuffles: int) -> Seen:
        with self.work.runner.isolated() as runner:
            trial = Trial(self.work.program, runner, "reader", *SHUFFLES[_known(shuffle)])
            call, allowance = f"The {shuffle} shuffle", self._allowance(shuffles)
            arguments = self._setup(), shuffle, *arguments
            return trial.ask(question, *arguments, call=call, allowance=allowance)

    def _allowance(self, shuffles: int) -> float:
        """A linked stack makes Fisher-Yates take time in the square of the size."""
        return 2 + shuffles * self.size * (1 + self.size / 100) / 10_000

    def _setup(self, show: bool = False) -> probes.Setup:
        return {
            "file": "\n".join(self._cards) + "\n",
            "packs": self.packs,
            "sessions": self.sessions,
            "soft_aces": self.soft_aces,
            "seed": self.seed,
            "show": show,
        }


def _known(shuffle: str) -> str:
    if shuffle not in SHUFFLES:
        raise UsageError(f"There is no shuffle {shuffle!r}. Choose from: {', '.join(SHUFFLES)}.")
    return shuffle


def rows_for(shuffles: Sequence[str] | str, times: Sequence[int] | int) -> list[tuple[str, int]]:
    shuffles = [shuffles] if isinstance(shuffles, str) else shuffles
    times = [times] if isinstance(times, int) else times
    rows = ((name, 0 if name == "none" else count) for name in shuffles for count in times)
    return list(dict.fromkeys(rows))
