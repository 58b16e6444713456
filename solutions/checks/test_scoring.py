"""Checks for get_score. A hand is a list of ranks; a negative rank lies face down."""

import ast
from contextlib import suppress
from functools import partial
from typing import Any

from autograder.plugin import (
    Call,
    Failure,
    Input,
    Lab,
    Plain,
    Raised,
    Student,
    constant,
    points,
    probe,
    queries,
    syntax,
)

from .support import examples
from .support.aces import counts_aces_as_one
from .support.cards import hand_text

ACE, KING = 1, 13
TARGET = constant("TARGET_SCORE")
_FEW = 300
Options = dict[str, bool]
Looks = tuple[list[object], list[object], Plain, Plain]  # The hand before and after; two scores.


@probe
def score_of(lab: Lab, hand: list[int], options: Options) -> Plain:
    return lab.plain(lab.get_score(lab.cards(hand), **options))


@probe
def scores_of(lab: Lab, hands: list[list[int]], options: Options) -> list[int | None]:
    """Many hands at speed: each place in a hand has its own set of cards, made once."""

    class Cards(dict[int, Any]):
        def __missing__(self, rank: int) -> Any:
            self[rank] = lab.Card(abs(rank), len(self) % 4, rank > 0)
            return self[rank]

    places = [Cards() for _ in range(max(map(len, hands)))]
    get_score, pick = lab.get_score, dict.__getitem__
    scores = [get_score(list(map(pick, places, hand)), **options) for hand in hands]
    return [score if type(score) is int else None for score in scores]


@probe
def printed_for(lab: Lab, hand: list[int]) -> str:
    with lab.capture() as printed:
        lab.get_score(lab.cards(hand))
    return str(printed.getvalue())


@probe
def before_and_after(lab: Lab, ranks: list[int], options: Options) -> Looks:
    def look() -> list[object]:
        getters = [(card.get_rank, card.get_suit, card.is_face_up) for card in cards]
        return [lab.order(hand, cards), [[lab.plain(get()) for get in card] for card in getters]]

    cards = lab.cards(ranks)
    hand = list(cards)
    before = look()
    first = lab.plain(lab.get_score(hand, **options))
    return before, look(), first, lab.plain(lab.get_score(lab.cards(ranks), **options))


def words_for(hand: list[int], options: Options) -> str:
    return f"get_score([{hand_text(hand) if hand else ''}]{named(options)})"


def named(options: Options) -> str:
    return "".join(f", {name}={value}" for name, value in options.items())


def call(hand: list[int], options: Options) -> Call:
    typed = f"hand = [{', '.join(map(examples.card, hand))}]"
    if len(hand) > 3 and min(hand) > 0:
        typed = f"hand = [Card(rank, Card.SPADES) for rank in {hand}]"
    return Call(words_for(hand, options), typed, f"get_score(hand{named(options)})")


def described(hand: list[int], options: Options) -> Input:
    traits = {
        "no cards": not hand,
        "exactly one card": len(hand) == 1,
        "two or more aces": hand.count(ACE) > 1,
        "a face-down ace": -ACE in hand,
        "a face-down card": min(hand, default=0) < 0,
        "an ace": ACE in hand,
        "a jack, a queen or a king": max(hand, default=0) > 10,
        "more than one card": len(hand) > 1,
    }
    return Input(words_for(hand, options), [trait for trait, is_true in traits.items() if is_true])


def expect_scores(student: Student, name: str, **options: bool) -> None:
    table = student.cases(name)
    scores = list(table["scores"])
    for at, low in table["low"] if counts_aces_as_one(student) else ():
        scores[at] = low
    # A few first: code that slows down with every call is best caught early.
    for some in (slice(_FEW), slice(_FEW, None)):
        hands, expected = table["hands"][some], scores[some]
        with suppress(Failure):
            if not hands or student.run(scores_of, hands, options, allowance=2) == expected:
                student.tried(hands, [True] * len(hands), partial(described, options=options))
                continue
        expect_one_by_one(student, hands, expected, options)


def expect_one_by_one(
    student: Student, hands: list[list[int]], expected: list[int], options: Options
) -> None:
    """Fresh cards for each hand, smallest first: slower, but it finds the call to show."""
    seen = student.attempts(score_of, [(hand, options) for hand in hands], call, allowance=2)
    are_right = [
        type(got) is int and got == right for got, right in zip(seen, expected, strict=False)
    ]
    student.tried(hands, are_right, partial(described, options=options))
    for hand, got, right in zip(hands, seen, expected, strict=False):
        if got != right or type(got) is not int:
            mistake = None if isinstance(got, Raised) else diagnose(student, hand, got, options)
            student.wrong(call(hand, options), got, right, mistake)


def diagnose(student: Student, hand: list[int], got: Plain, options: Options) -> str | None:
    if got is None:
        prints = any(c.isdigit() for c in student.glance(printed_for, hand) or "")
        never_returns = student.glance(score_of, [ACE, KING], {}) is None
        return "prints-instead-of-returning" if prints and never_returns else "missing-return"
    if (twice := student.glance(before_and_after, [5], {})) and twice[2] != twice[3]:
        return "shared-state"
    if twice is None:
        return None
    try:
        return match_signature(student, hand, got, options)
    except Failure:
        return None


def match_signature(student: Student, hand: list[int], got: Plain, options: Options) -> str | None:
    """Name a mistake only if the code scores a whole family of hands as that mistake would."""
    is_soft = ACE in hand and not counts_aces_as_one(student)
    families = {"plain": True, "face_down": min(hand, default=0) < 0, "aces": is_soft}
    for family in (name for name, is_relevant in families.items() if is_relevant):
        signature = student.public("signatures")[family]
        hands, right = signature["hands"], signature["scores"]
        seen = student.each(score_of, [(each, {}) for each in hands], call)
        if seen == right:
            continue
        if options and student.glance(score_of, hand, {}) != got:
            return None  # soft_aces makes a difference here, so this may be another mistake.
        wrong = [(h, r) for h, s, r in zip(hands, seen, right, strict=True) if s != r]
        if all(len(each) == 2 and score == TARGET for each, score in wrong):
            return "blackjack-marker"
        return next((name for name, scores in signature["mistakes"] if scores == seen), None)
    ignores_it = options and student.glance(score_of, [ACE], options) == 11
    return "soft-aces-ignored" if ignores_it else None


@points(1)
def test_numbers(student: Student) -> None:
    """A card from 2 to 10 is worth its number"""
    expect_scores(student, "numbers")


@points(1)
def test_pictures(student: Student) -> None:
    """A jack, a queen and a king are each worth 10"""
    expect_scores(student, "pictures")


@points(2)
def test_one_ace(student: Student) -> None:
    """An ace counts 11 if the whole hand then stays within the limit, in any order"""
    expect_scores(student, "one_ace")


@points(2)
def test_several_aces(student: Student) -> None:
    """Hands with several aces"""
    expect_scores(student, "several_aces")


@points(2)
def test_face_down(student: Student) -> None:
    """A face-down card adds nothing to the score"""
    expect_scores(student, "face_down")


@points(1)
def test_hard_aces(student: Student) -> None:
    """With `soft_aces=False`, an ace always counts 1"""
    expect_scores(student, "hard_aces", soft_aces=False)


@points(1)
def test_long_hands(student: Student) -> None:
    """Hands of six or more cards"""
    expect_scores(student, "long")


@points(1)
def test_hand_unchanged(student: Student) -> None:
    """The hand and its cards are not changed"""
    hands = [[5], [9, 2], [2, 9], [ACE, 5], [5, ACE, KING], [-4, 3], [ACE, KING, -ACE, ACE, 12]]
    cases = [(hand, options) for options in ({}, {"soft_aces": False}) for hand in hands]
    seen = student.each(before_and_after, cases, call)
    for case, (before, after, first, second) in zip(cases, seen, strict=True):
        if before != after:
            what = "the list" if before[0] != after[0] else "one of the cards"
            student.fail(f"{call(*case)} changed {what}.", "hand-changed", call=call(*case))
        if first != second:
            message = (
                f"{call(*case)} returned {first} the first time, but {second} the second time."
            )
            student.fail(message, "shared-state", call=call(*case))
    if len({first for _, _, first, _ in seen}) == 1:
        student.wrong(call([5], {}), seen[0][2], 5)


@points(1, style=True)
def test_target(student: Student) -> None:
    """The limit comes from `TARGET_SCORE`"""
    for module, definition in queries.reachable(
        student.program.own_sources(student.part), ["get_score"]
    ):
        for node in ast.walk(definition):
            is_limit = isinstance(node, ast.Constant) and node.value in (TARGET, TARGET + 1)
            if is_limit and "TARGET_SCORE" not in syntax.bound_names(definition):
                message = "The limit is written here as a number."
                student.fail(message, "literal-target", (module, getattr(node, "lineno", 0)))

    if counts_aces_as_one(student):  # Then no score depends on the limit.
        return
    # Each hand is two clear of the limits, so that only the limit's source is being judged.
    low, high = [*_adding_up_to(TARGET - 17), ACE], [*_adding_up_to(TARGET - 4), ACE]
    for target, hand, expected in ((TARGET - 9, low, TARGET - 16), (TARGET + 10, high, TARGET + 7)):
        usual = student.run(score_of, hand, {}, call=call(hand, {}))
        moved = student.with_constants({"TARGET_SCORE": target})
        got = moved.run(score_of, hand, {}, call=call(hand, {}))
        if got == usual or type(got) is not int:
            is_otherwise_right = usual == expected + (10 if target < TARGET else -10)
            both = is_otherwise_right and student.glance(score_of, high, {}) == TARGET - 3
            described = f"With TARGET_SCORE = {target}, {call(hand, {})}"
            student.wrong(described, got, expected, "literal-target" if both else None)


def _adding_up_to(total: int) -> list[int]:
    """Ranks without an ace."""
    ranks = []
    while total > 10:
        ranks.append(9)
        total -= 9
    return [*ranks, total]
