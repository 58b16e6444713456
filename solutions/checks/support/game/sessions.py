"""Judging whole sessions."""

from collections.abc import Sequence
from typing import Any

from autograder.plugin import Raised, Student

from ..aces import counts_aces_as_one
from ..cards import hand_text
from ..rows import Ending, SessionRow
from .table import Table, both_sides, call, ending_as, play, play_each_side

OUTCOMES = ("Outcome.PLAYER", "Outcome.DEALER", "Outcome.TIE")


def expect_sessions(student: Student, table: str, who: str = "session", soft: bool = True) -> None:
    sides = both_sides(student)
    rows = student.rows(table, _session)[: 4 if who == "second" else None]
    if soft and counts_aces_as_one(student):  # The table for hard aces has the rest.
        rows = [row for row in rows if 1 not in row.deck[: _most_dealt(row)]]
    cases: list[Sequence[object]] = [
        (who, [], deck, soft, sides[: len(endings)]) for deck, endings in rows
    ]
    seen = student.attempts(play_each_side, cases, call)
    for (deck, endings), results in zip(rows, seen, strict=False):
        if isinstance(results, Raised):
            is_unguarded = None in endings and results.is_a("IndexError")
            mistake = "empty-deck-crash" if is_unguarded else None
            raise student.explain(results, call(who, [], deck, soft), mistake)
        for side, got in zip(sides, map(Table._make, results), strict=False):
            if not any(_fits(got, len(deck), ending) for ending in endings):
                padded = student.glance(play, who, [], [*deck, *[10] * 9], soft, side)
                spare = Table(*padded) if padded else None
                mistake = _diagnose(student, got, _closest(got, endings), spare)
                example = ending_as(call(who, [], deck, soft), got)
                student.fail(f"{example} {_message(got, deck, endings)}", mistake, call=example)


def _most_dealt(row: SessionRow) -> int:
    return max(sum(ending[:2]) if ending else len(row.deck) for ending in row.endings)


def _session(deck: list[int], endings: list[Any]) -> SessionRow:
    return SessionRow(deck, [ending and Ending(*ending) for ending in endings])


def _hands(ending: Ending) -> tuple[list[int], list[int]]:
    mine, theirs, _ = ending
    return [1, *range(3, mine + 2)], [2, *range(mine + 2, mine + theirs + 1)]


def _counts(outcome: str) -> list[int]:
    return [int(outcome == each) for each in OUTCOMES]


def _fits(got: Table, size: int, ending: Ending | None) -> bool:
    if ending is None:
        return got.returned is None and got.counts == [0, 0, 0]
    left = list(range(ending.player_cards + ending.dealer_cards + 1, size + 1))
    seen = (got.player, got.dealer), got.left, got.returned, got.counts
    return seen == (_hands(ending), left, ending.outcome, _counts(ending.outcome))


def _closest(got: Table, endings: Sequence[Ending | None]) -> Ending | None:
    """The ending for the side of the coin that the code seems to have had."""
    matching = (ending for ending in endings if ending and _hands(ending)[0] == got.player)
    return next(matching, endings[-1] if None in endings else endings[0])


def _message(got: Table, deck: list[int], endings: Sequence[Ending | None]) -> str:
    def named(numbers: list[int]) -> str:
        known = hand_text([deck[n - 1] for n in numbers if 0 < n <= len(deck)])
        return known + (" and older cards" if 0 in numbers else "")

    ending = _closest(got, endings)
    tally = f"added {got.counts} to [player_wins, dealer_wins, ties]"
    if ending is None:
        return f"returned {got.returned} and {tally}; it should return None and count nothing."
    if got.returned is None and got.counts == [0, 0, 0]:
        return f"returned None; it should be {ending.outcome}."
    if (got.player, got.dealer) != (hands := _hands(ending)):
        return (
            f"left the player with {named(got.player)} and the dealer with {named(got.dealer)}; "
            f"they should have {named(hands[0])} and {named(hands[1])}."
        )
    if got.returned != ending.outcome:
        return f"returned {got.returned}; it should be {ending.outcome}."
    if got.counts != _counts(ending.outcome):
        return f"{tally}; it should add {_counts(ending.outcome)}."
    wanted = "it should leave only the cards that were not dealt"
    return f"left {named(got.left)} in the main deck; {wanted}."


def _diagnose(
    student: Student, got: Table, ending: Ending | None, padded: Table | None
) -> str | None:
    """`padded` is the same session with nine more cards to spare."""
    plain = student.glance(play, "session", [], [13, 9, 12, 10, 5, 4, 3], True, [])
    if plain is None:
        return None
    if mistake := _plain_session_mistake(Table(*plain)):
        return mistake
    if (Table(*plain).player, Table(*plain).dealer) != ([1, 3], [2, 4]):
        return None
    if 0 in got.player + got.dealer:
        return "hands-not-discarded" if 1 in got.player else None
    if ending is None:
        is_decided = got.returned in OUTCOMES or any(got.counts)
        wants_more = padded is not None and len(padded.left) < 9
        return "unfinished-session-counted" if is_decided and wants_more else None
    player, dealer = _hands(ending)
    if got.returned is None and not any(got.counts):
        has_enough = padded is not None and (padded.player, padded.dealer) == (player, dealer)
        return "gives-up-early" if has_enough and padded and padded.returned else None
    if 4 in got.dealer and 4 in player and got.player[:2] == [1, 3] and 5 in got.player:
        return "deal-order"  # The dealer had a second card before the player's turn was over.
    if got.player != player:
        return None
    if got.dealer == dealer:
        is_miscounted = got.returned == ending.outcome and got.counts != _counts(ending.outcome)
        return "outcome-miscounted" if is_miscounted else None
    if len(dealer) == 1:
        return "dealer-plays-after-bust"
    return "dealer-skipped" if len(got.dealer) == 1 else None


def _plain_session_mistake(got: Table) -> str | None:
    """From K, 9, Q, 10, 5, 4, 3, where both sides stand on two cards and the player wins."""
    if "library" in got.used:
        return "game-shuffles"
    if not got.player and not got.dealer and got.left == [5, 6, 7]:
        return "hands-cleared-early"
    if got.left and got.left != list(range(8 - len(got.left), 8)):
        return "not-dealt-from-top"
    if got.player != got.dealer and (2 in got.player or 1 in got.dealer or 3 in got.dealer):
        return "deal-order"
    if (got.player, got.dealer) == ([1, 3], [2, 4]) and got.counts == [1, 0, 0]:
        if got.returned is None:
            return "missing-return"
        return None if got.returned in OUTCOMES else "not-an-outcome"
    return None
