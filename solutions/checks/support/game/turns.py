"""Judging the player's and the dealer's turns."""

from collections.abc import Callable
from functools import partial

from autograder.plugin import Lab, Student, constant, probe

from ..aces import counts_aces_as_one
from ..cards import cards_text
from ..rows import TurnRow
from .table import Script, Table, both_sides, call, ending_as, new_game, play, play_each_side

Takes = Callable[..., set[int | None]]  # How many cards are taken, on each side of the coin.
_DEALER_LIMIT = constant("DEALER_DRAWS_UP_TO") - 10  # As the card that goes with a ten.
_HITS_SOFT = constant("DEALER_HITS_SOFT")


def expect_turns(student: Student, who: str, table: str, soft: bool = True) -> None:
    rows = student.rows(table, TurnRow)
    if soft and counts_aces_as_one(student):  # The tables for hard aces have the rest.
        rows = [row for row in rows if 1 not in row.hand + row.deck[: row.allowed[-1]]]
    sides: list[Script] = both_sides(student) if who == "player" else [[]]
    seen = student.attempts(play_each_side, [(who, *row[:2], soft, sides) for row in rows], call)
    for (hand, deck, allowed), results in zip(rows, seen, strict=False):
        described, counts = partial(call, who, hand, deck, soft), set()
        if not isinstance(results, list):
            mistake = "draws-without-end" if _never_stops(student, who) else None
            raise student.explain(
                results, described(), mistake or _diagnose(student, who, soft, hand)
            )
        for result in results:
            taken = _taken(student, who, len(hand), len(deck), Table(*result), described)
            if taken not in allowed:
                wanted = " or ".join(str(count or "none") for count in allowed)
                message = f"{described()} took {cards_text(taken)}; it should take {wanted}."
                example = ending_as(described(), Table(*result))
                student.fail(message, _diagnose(student, who, soft, hand), call=example)
            counts.add(taken)
        if len(counts) < len(allowed):
            wanted = " or ".join(str(count or "none") for count in allowed)
            message = (
                f"{described()} took {cards_text(counts.pop())} for both sides of the coin; "
                f"it should take {wanted}, depending on the coin."
            )
            student.fail(message, _diagnose(student, who, soft, hand), call=described())


@probe
def cards_left(lab: Lab, who: str, first: int) -> int:
    game = new_game(lab, lab.cards([10] * 8), {})
    for card in lab.cards([first, 10]):
        getattr(game, who).push(card)
    lab.attempt(getattr(game, f"play_{who}"))
    return len(game.main_deck) if len(getattr(game, who)) + len(game.main_deck) == 10 else -1


def _never_stops(student: Student, who: str) -> bool:
    """It stands on a high hand, but once it has started to draw, it takes every card."""
    return [student.glance(cards_left, who, first) for first in (10, 2)] == [8, 0]


def _taken(
    student: Student, who: str, held: int, coming: int, table: Table, call: Callable[[], str]
) -> int:
    hand = table.player if who == "player" else table.dealer
    if hand + table.left != list(range(1, held + coming + 1)):
        mistake = "game-shuffles" if "library" in table.used else "not-dealt-from-top"
        student.fail(
            f"{call()} should only move cards from the top of the main deck to the {who}'s hand, "
            "but it did something else.",
            mistake,
            call=call(),
        )
    return len(hand) - held


def _diagnose(student: Student, who: str, soft: bool, held: list[int]) -> str | None:
    sides, is_low = both_sides(student) if who == "player" else [[]], counts_aces_as_one(student)

    runs: list[object] = []

    def takes(hand: list[int], deck: list[int], soft: bool = True) -> set[int | None]:
        results = [student.glance(play, who, hand, [*deck, 10, 10, 10], soft, s) for s in sides]
        runs.extend(results)
        return {len(getattr(Table(*seen), who)) - len(hand) if seen else None for seen in results}

    mistake = _player_mistake(takes) if who == "player" else _dealer_mistake(takes)
    is_right_with_cards = who == "player" and not mistake and takes([10], [5]) == {1, 2}
    if not held and is_right_with_cards and takes([], [10, 5]) != {2, 3}:
        mistake = "empty-hand-not-filled"
    if not all(runs):  # A turn that crashed says nothing about its limits.
        return None
    if is_low and mistake == "second-card-missing":  # That is told by a hand with an ace.
        return None
    if mistake or soft:
        return mistake
    start, coming = ([1, 8], [1, 7]) if who == "dealer" else ([1, 7], [10])
    is_right_when_soft = takes(start, coming) == {0}
    first_total_ignores_it = takes(start, coming, soft=False) == {0}
    later_total_ignores_it = takes([4, 4], [1, 10], soft=False) == {1}
    ignores_it = is_right_when_soft and (first_total_ignores_it or later_total_ignores_it)
    return "game-ignores-soft-aces" if ignores_it else None


def _dealer_mistake(takes: Takes) -> str | None:
    if takes([10, _DEALER_LIMIT + 2], []) != {0} or takes([10, _DEALER_LIMIT - 1], []) != {1}:
        return None
    hits_soft = takes([1, _DEALER_LIMIT], [2]) == {1}
    if takes([10, _DEALER_LIMIT + 1], []) == {1} or (hits_soft and not _HITS_SOFT):
        return "dealer-draws-on-17"
    if takes([10, _DEALER_LIMIT], []) == {0}:
        return "dealer-stands-on-16"
    if takes([2, 2], [2]) == {1}:
        return "dealer-draws-once"
    return "dealer-stands-on-soft" if _HITS_SOFT and not hits_soft else None


def _player_mistake(takes: Takes) -> str | None:
    if takes([10, 10], []) == {1} and takes([10], [10]) == {1}:
        return "second-card-missing"
    if takes([10, 10], []) != {0} or takes([10, 2], []) in ({0}, {None}):
        return None
    if takes([1], [10]) != {1} or (takes([10], [5]), takes([10, 5], [])) == ({2}, {0, 1}):
        return "second-card-missing"
    if takes([2, 2], [2, 2]) == {1}:
        return "player-draws-once"
    on_the_way_up, from_fourteen = takes([5, 5], [5]), takes([10, 4], [1, 1])
    if len(on_the_way_up) > 1 or (0 in from_fourteen and from_fourteen & {2, 3}):
        return "coin-tossed-again"
    if takes([10, 5], []) in ({0}, {1}):
        return "coin-not-tossed"
    edges = [takes([10, rank], []) for rank in (2, 3, 7, 8)] + [takes([10, 2], [r]) for r in (5, 6)]
    is_off = edges != [{1}, {0, 1}, {0, 1}, {0}, {2}, {1}] and on_the_way_up == {2}
    return "player-threshold" if is_off else None
