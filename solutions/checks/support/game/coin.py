"""Judging whether the player's coin is fair, and tossed afresh in each session."""

from typing import Any

from autograder.plugin import Lab, Student, Tally, probe

from .. import fairness
from .table import COIN_HAND, COIN_RANKS, call, new_game

_COIN_GRID, _COIN_SAMPLES = 200, 20_000


@probe
def tosses(lab: Lab, second: int, grid: int, samples: int) -> Any:
    """A Tally; or None, if the draws cannot be walked."""
    cards = lab.cards([10, second, 10, 10, 10])

    def trial() -> int:
        game = new_game(lab, cards[2:], {})
        game.player.push(cards[0])
        game.player.push(cards[1])
        game.play_player()
        return len(game.player) - 2

    return lab.chance.sample(trial, samples) if samples else lab.chance.walk(trial, grid)


@probe
def two_sessions(lab: Lab) -> Tally:
    """With nothing but sevens, every session turns on the coin."""
    cards = lab.cards([7] * 12)

    def trial() -> tuple[object, ...]:
        game = new_game(lab, cards, {})
        return tuple(game.play_session() and len(game.player) for _ in range(2))

    return lab.chance.walk(trial, 2) or lab.chance.sample(trial, 60)


def expect_a_fair_coin(student: Student) -> None:
    for second in dict.fromkeys([COIN_HAND[1], *COIN_RANKS]):
        described = call("player", [10, second], [10, 10], True).saying(
            f"play_player(), with 10, {second} in the hand,"
        )
        odds = coin_odds(student, second, described)
        if not odds.is_even(2):
            mistake = "unfair-coin" if set(odds.counts) == {0, 1} else None
            if second == COIN_HAND[1] and (
                set(odds.counts) == {0} or stands_on_twenty(student, odds)
            ):
                mistake = "coin-not-tossed"
            message = f"{described} has a chance of {odds.share(0)} to stand (take no card); "
            message += "the chance should be 1/2."
            student.fail(message, "reseeds" if "reseeded" in odds.used else mistake, call=described)
    pairs = student.glance(two_sessions) or {"counts": [], "used": []}
    if set(fairness.odds_of(pairs, is_exact=False).counts) == {(2, 2), (3, 3)}:
        student.fail(
            "The coin always gives the same result in the second session as in the first.",
            "coin-not-tossed",
        )


def stands_on_twenty(student: Student, odds: fairness.Odds) -> bool:
    """Always one card on a coin total is the coin's fault only if 20 does not take one as well."""
    return set(odds.counts) == {1} and set(coin_odds(student, 10, "play_player()").counts) == {0}


def coin_odds(student: Student, second: int, described: str) -> fairness.Odds:
    # One total is looked at closely. The others need only show that they toss that same coin.
    grid, samples = (_COIN_GRID, _COIN_SAMPLES) if second == COIN_HAND[1] else (20, 1000)
    return fairness.measure(
        lambda: student.run(tosses, second, grid, 0, call=described, allowance=3),
        lambda: student.run(tosses, second, 0, samples, call=described, allowance=4),
        outcomes=2,
    )
