"""Judging whole sessions. A row is [deck, its ending for each side of the coin].

An ending is [the player's count of cards, the dealer's, the outcome], or None if cards run out.
"""

from typing import Any

from autograder.checks.game_table import Table, both_sides, call, play
from autograder.checks.words import hand_text
from autograder.plugin import Raised, Student

OUTCOMES = ("Outcome.PLAYER", "Outcome.DEALER", "Outcome.TIE")


def expect_sessions(student: Student, table: str, who: str = "session", soft: bool = True) -> None:
    sides = both_sides(student)
    rows = [(row, side) for row in student.cases(table) for side in sides[: len(row[1])]]
    cases = [(who, [], deck, soft, side) for (deck, _), side in rows]
    for ((deck, endings), _), seen in zip(rows, student.attempts(play, cases, call), strict=False):
        described = call(who, [], deck, soft)
        if isinstance(seen, Raised):
            is_unguarded = None in endings and seen.is_a("IndexError")
            raise student.explain(seen, described, "empty-deck-crash" if is_unguarded else None)
        got = Table(*seen)
        if not any(_fits(got, len(deck), ending) for ending in endings):
            message = _message(got, deck, endings)
            student.fail(f"{described} {message}", _diagnose(student, got, endings, who))


def _hands(ending: list[Any]) -> tuple[list[int], list[int]]:
    mine, theirs, _ = ending
    return [1, *range(3, mine + 2)], [2, *range(mine + 2, mine + theirs + 1)]


def _counts(outcome: Any) -> list[int]:
    return [int(outcome == each) for each in OUTCOMES]


def _fits(got: Table, size: int, ending: list[Any] | None) -> bool:
    if ending is None:
        return got.returned is None and got.counts == [0, 0, 0]
    left = list(range(ending[0] + ending[1] + 1, size + 1))
    seen = (got.player, got.dealer), got.left, got.returned, got.counts
    return seen == (_hands(ending), left, ending[2], _counts(ending[2]))


def _closest(got: Table, endings: list[Any]) -> Any:
    """The ending for the side of the coin that the code seems to have had."""
    matching = (ending for ending in endings if ending and _hands(ending)[0] == got.player)
    return next(matching, endings[-1] if None in endings else endings[0])


def _message(got: Table, deck: list[int], endings: list[Any]) -> str:
    def named(numbers: list[int]) -> str:
        known = hand_text([deck[n - 1] for n in numbers if 0 < n <= len(deck)])
        return known + (" and older cards" if 0 in numbers else "")

    ending = _closest(got, endings)
    tally = f"added {got.counts} to [player_wins, dealer_wins, ties]"
    if ending is None:
        return f"returned {got.returned} and {tally}; it should return None and count nothing."
    if got.returned is None and got.counts == [0, 0, 0]:
        return f"returned None; it should be {ending[2]}."
    if (got.player, got.dealer) != (hands := _hands(ending)):
        return (
            f"left the player with {named(got.player)} and the dealer with {named(got.dealer)}; "
            f"they should have {named(hands[0])} and {named(hands[1])}."
        )
    if got.returned != ending[2]:
        return f"returned {got.returned}; it should be {ending[2]}."
    if got.counts != _counts(ending[2]):
        return f"{tally}; it should add {_counts(ending[2])}."
    return f"left {named(got.left)} in the main deck; only the cards not dealt should be there."


def _diagnose(student: Student, got: Table, endings: Any, who: str) -> str | None:
    ending = _closest(got, endings)
    plain = student.glance(play, "session", [], [13, 9, 12, 8, 5, 4, 3], True, [])
    if plain is None:
        return None
    if mistake := _plain_session_mistake(Table(*plain)):
        return mistake
    if (Table(*plain).player, Table(*plain).dealer) != ([1, 3], [2, 4]):
        return None
    if who == "second" and 0 in got.player + got.dealer:
        return "hands-not-discarded"
    if ending is None:
        is_decided = got.returned in OUTCOMES or any(got.counts)
        return "unfinished-session-counted" if is_decided and not got.left else None
    player, dealer = _hands(ending)
    if got.returned is None and not any(got.counts):
        return "gives-up-early" if got.left or got.dealer == dealer else None
    if got.player != player:
        return None
    if got.dealer == dealer:
        is_miscounted = got.returned == ending[2] and got.counts != _counts(ending[2])
        return "outcome-miscounted" if is_miscounted else None
    if len(dealer) == 1:
        return "dealer-plays-after-bust"
    return "dealer-skipped" if len(got.dealer) == 1 else None


def _plain_session_mistake(got: Table) -> str | None:
    """From K, 9, Q, 8, 5, 4, 3, where both sides stand on two cards and the player wins."""
    if "library" in got.used:
        return "game-shuffles"
    if not got.player and not got.dealer and got.left == [5, 6, 7]:
        return "hands-cleared-early"
    if got.left and got.left != list(range(8 - len(got.left), 8)):
        return "not-dealt-from-top"
    if 2 in got.player or 1 in got.dealer or 3 in got.dealer:
        return "deal-order"
    if (got.player, got.dealer) == ([1, 3], [2, 4]) and got.counts == [1, 0, 0]:
        if got.returned is None:
            return "missing-return"
        return None if got.returned in OUTCOMES else "not-an-outcome"
    return None
