"""Checks for Card."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import Any, TypedDict

from autograder.plugin import Call, Input, Lab, Plain, Raised, Student, points, probe, queries

from .support.cards import SUIT_NAMES
from .support.rows import CardRow

RANK_NAMES = (
    "ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "JACK",
    "QUEEN", "KING",
)  # fmt: skip
CONSTANTS = {name: number for number, name in enumerate(RANK_NAMES, 1)}
CONSTANTS |= {name: number for number, name in enumerate(SUIT_NAMES)}
METHODS = ("get_rank", "get_suit", "is_face_up", "set_face_up")
ACE, FIVE, KING, SPADES, HEARTS, CLUBS = 1, 5, 13, 0, 1, 3


class OutwardForm(TypedDict):
    constants: list[Plain]
    twins_are_equal: bool
    has_fields: bool
    public: list[str]


@probe
def faces(lab: Lab, rank: int, suit: int) -> list[Plain]:
    card = lab.Card(rank, suit)
    return [lab.plain(card.get_rank()), lab.plain(card.get_suit())]


@probe
def printed_by(lab: Lab, getter: str) -> str:
    card = lab.Card(5, 1)
    with lab.capture() as printed:
        getattr(card, getter)()
    return str(printed.getvalue())


@probe
def turned(lab: Lab, start: list[bool], turns: list[bool]) -> list[Plain]:
    card = lab.Card(5, 1, *start)
    for value in turns:
        card.set_face_up(value)
    return [lab.plain(card.is_face_up())]


@probe
def neighbours(lab: Lab) -> list[list[object]]:
    def look(card: Any) -> list[object]:
        return [lab.plain(getter()) for getter in (card.get_rank, card.get_suit, card.is_face_up)]

    first = lab.Card(5, 1, face_up=True)
    before = look(first)
    lab.Card(rank=13, suit=3).set_face_up(False)
    after_another = look(first)
    first.set_face_up(False)
    return [before, after_another, look(first)]


@probe
def outward_form(lab: Lab, constants: list[str]) -> OutwardForm:
    card, twin = lab.Card(5, 1), lab.Card(5, 1)
    lab.attempt(lambda: card.set_face_up(True))
    for getter in ("get_rank", "get_suit", "is_face_up"):
        lab.attempt(lambda name: getattr(card, name)(), getter)
    return {
        "constants": [lab.plain(getattr(lab.Card, name, None)) for name in constants],
        "twins_are_equal": bool(card == twin),
        "has_fields": bool(lab.fields_of(card)),
        "public": [name for name in dir(card) if not name.startswith("_")],
    }


def made(rank: int, suit: int, *_: object) -> Call:
    shown = label(rank, "rank"), label(suit, "suit")
    typed = ", ".join(f"Card.{name}" if name.isalpha() else name for name in shown)
    return Call(
        f"Card({', '.join(shown)})", f"card = Card({typed})", "card.get_rank(), card.get_suit()"
    )


def label(value: Plain, kind: str) -> str:
    names = dict(enumerate(RANK_NAMES, 1) if kind == "rank" else enumerate(SUIT_NAMES))
    return names.get(value, str(value)) if type(value) is int else str(value)


def expect_faces(student: Student, table: str, kinds: tuple[str, ...]) -> None:
    rows = student.rows(table, CardRow)
    seen = student.attempts(faces, [(row.rank, row.suit) for row in rows], made)
    are_right = [got == list(row[2:]) for row, got in zip(rows, seen, strict=False)]
    student.tried(rows, are_right, lambda row: Input(made(*row)))
    for (rank, suit, *wanted), got in zip(rows, seen, strict=False):
        if isinstance(got, Raised):
            refuses = table != "valid" and student.raised_on_purpose(got)
            mistake = "raises-instead-of-correcting" if refuses else None
            raise student.explain(got, made(rank, suit), mistake)
        for kind, value, right in zip(("rank", "suit"), got, wanted, strict=True):
            if kind in kinds and (value != right or type(value) is bool):
                mistake = no_answer(student, f"get_{kind}") if value is None else None
                mistake = mistake or diagnose(student, kind, rank, suit, value)
                card, getter = made(rank, suit), f".get_{kind}()"
                call = Call(card + getter, card.code.split("\n")[0], f"card{getter}")
                student.wrong(call, label(value, kind), label(right, kind), mistake)


def no_answer(student: Student, getter: str) -> str:
    prints = (student.glance(printed_by, getter) or "").strip()
    return "prints-instead-of-returning" if prints else "missing-return"


def diagnose(student: Student, kind: str, rank: int, suit: int, got: Plain) -> str | None:
    def value_for(number: int) -> Plain:
        """What becomes of this rank, or suit, when the other half of the card is in order."""
        arguments = (number, HEARTS) if kind == "rank" else (FIVE, number)
        return (student.glance(faces, *arguments) or [None, None])[kind == "suit"]

    if student.glance(faces, 3, 2) == [2, 3]:
        return "rank-and-suit-swapped"
    low, high, given = (ACE, KING, rank) if kind == "rank" else (SPADES, CLUBS, suit)
    if value_for(high - 1) != high - 1:
        return None
    if value_for(given) == (given if low <= given <= high else low):
        return "corrections-linked"
    if (given == high and got == low) or (given in (low - 1, high + 1) and got == given):
        further_out = given + (-1 if given < low else 2)
        return "range-off-by-one" if value_for(further_out) == low else "range-not-checked"
    if given > high and got == high == value_for(high + 50):
        return "corrected-to-nearest"
    return "range-not-checked" if got == given else None


@points(3)
def test_getters(student: Student) -> None:
    """A card remembers its rank and suit"""
    expect_faces(student, "valid", ("rank", "suit"))


@points(1.5)
def test_face_up(student: Student) -> None:
    """A new card is face up by default, and can be turned over"""
    starts: list[list[bool]] = [[], [False], [True]]
    turns = [[], *([value] for value in (False, True)), *product((False, True), repeat=2)]
    cases = [(start, list(values)) for values in turns for start in starts]

    def call(start: list[bool], values: list[bool]) -> Call:
        steps = [f"Card(FIVE, HEARTS{''.join(f', {value}' for value in start)})"]
        steps += [f"set_face_up({value})" for value in values]
        code = [
            f"card = {steps[0].replace('FIVE, ', 'Card.FIVE, Card.')}",
            *steps[1:],
            "is_face_up()",
        ]
        return Call(f"After {', '.join(steps)}: is_face_up()", "\ncard.".join(code))

    for (start, values), (got,) in zip(cases, student.each(turned, cases, call), strict=True):
        expected = [True, *start, *values][-1]
        if got != expected:
            mistake = "set-face-up-ignores-value" if values else "face-up-ignored"
            if got is None:
                mistake = no_answer(student, "is_face_up")
            student.wrong(call(start, values), got, expected, mistake)


@points(0.5)
def test_separate(student: Student) -> None:
    """Each card has its own values, and turning it over changes nothing else"""
    before, after_another, face_down = student.run(neighbours, call=made(FIVE, HEARTS))
    if before != after_another:
        message = "Card(FIVE, HEARTS) changed when another card was made and turned over."
        code = "first, second = Card(5, 1), Card(13, 3)", "second.set_face_up(False)"
        student.fail(
            message, "shared-state", call=Call("", *code, "first.get_rank(), first.is_face_up()")
        )
    if before[:2] != face_down[:2]:
        turned = "card = Card(5, 1)", "card.set_face_up(False)", "card.get_rank(), card.get_suit()"
        student.fail(
            f"After `set_face_up(False)`, `get_rank()` and `get_suit()` give {face_down[0]} and "
            f"{face_down[1]}. They should still give {before[0]} and {before[1]}.",
            call=Call("", *turned),
        )
    if before[0] != FIVE and before[1] != HEARTS:
        student.fail("Card(FIVE, HEARTS) does not keep its rank or its suit yet.")


@points(1)
def test_bad_rank(student: Student) -> None:
    """A rank below ACE or above KING becomes ACE"""
    expect_faces(student, "bad_rank", ("rank",))


@points(1)
def test_bad_suit(student: Student) -> None:
    """A suit below SPADES or above CLUBS becomes SPADES"""
    expect_faces(student, "bad_suit", ("suit",))


@points(1.5)
def test_corrected_separately(student: Student) -> None:
    """The rank and the suit are corrected separately"""
    expect_faces(student, "both", ("rank", "suit"))


@probe
def renumbered_faces(lab: Lab, rank: int, suit: int) -> list[int | None] | None:
    """Like faces(), but counted from wherever ACE and SPADES now are."""
    first_rank, first_suit = lab.Card.ACE, lab.Card.SPADES
    try:
        card = lab.Card(first_rank + rank, first_suit + suit)
    except NotImplementedError:
        raise
    except Exception:
        return None
    values = (card.get_rank(), card.get_suit())
    firsts = (first_rank, first_suit)
    return [v - f if isinstance(v, int) else None for v, f in zip(values, firsts, strict=True)]


@points(0.5, style=True)
def test_named_constants(student: Student) -> None:
    """The constructor uses the names of the constants, not their numbers"""
    cases = [(rank, 1) for rank in (-50, -1, 0, 1, 12, 13)] + [(4, s) for s in (-50, -1, 0, 3, 4)]
    usual = student.each(renumbered_faces, cases, lambda rank, suit: made(rank + ACE, suit))
    made_cards = [(got, case) for got, case in zip(usual, cases, strict=True) if got]
    if not any(None not in got and got != list(case) for got, case in made_cards):
        student.fail("The constructor does not use the constants to correct a rank or suit yet.")
    moved = student.with_constants({name: number + 100 for name, number in CONSTANTS.items()})
    seen = moved.attempts(renumbered_faces, cases, lambda *_: "Card()")
    if None in seen and None not in usual:
        # Renumbering broke something else, such as a debugging print. The tree must decide.
        if lines := list(numbers_used_as_bounds(student)):
            student.fail("A rank or suit is written here as a number.", "magic-number", lines[0])
    elif seen != usual:
        # A constructor with muddled numbers would fail this for that reason alone.
        constants = student.recall(outward_form, list(CONSTANTS))["constants"]
        is_sound = usual[3] == [1, 1] and constants == list(CONSTANTS.values())
        message = "The constructor has a rank or a suit written as a number. Use a constant's name."
        student.fail(message, "magic-number" if is_sound else None)


def numbers_used_as_bounds(student: Student) -> Iterator[tuple[str, int]]:
    for module, definition in queries.reachable(student.program.own_sources("card"), ["Card"]):
        for node in ast.walk(definition):
            operands = []
            if isinstance(node, ast.Compare):
                operands = [node.left, *node.comparators]
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range":
                operands = node.args
            numbers = [o for o in operands if isinstance(o, ast.Constant) and type(o.value) is int]
            yield from ((module, number.lineno) for number in numbers)


@points(0.5)
def test_given_meaning(student: Student) -> None:
    """The constants keep their values, and two separate cards are never equal"""
    form = student.recall(outward_form, list(CONSTANTS), call=made(FIVE, HEARTS))
    for (name, value), got in zip(CONSTANTS.items(), form["constants"], strict=True):
        if got != value:
            student.fail(f"`Card.{name}` is {got}; it should be {value}.", "constant-changed")
    if form["twins_are_equal"]:
        message = "Card(FIVE, HEARTS) == Card(FIVE, HEARTS) is True; it should be False."
        student.fail(message, "cards-compare-equal")
    remembers_something(student)


@points(0.5, style=True)
def test_private(student: Student) -> None:
    """Fields are private, and the class has no extra public names"""
    form = student.recall(outward_form, [], call=made(FIVE, HEARTS))
    if extra := [name for name in form["public"] if name not in (*CONSTANTS, *METHODS)]:
        is_renamed = not set(METHODS) <= set(form["public"])
        mistake = "misspelt-name" if is_renamed else "public-member"
        student.fail(f"A card has {extra_names(extra)}.", mistake)
    remembers_something(student)


def extra_names(names: list[str]) -> str:
    *first, last = [f"`{name}`" for name in names[:4]] + ["others"] * (len(names) > 4)
    if not first:
        return f"an extra public name: {last}"
    return f"extra public names: {', '.join(first)} and {last}"


def remembers_something(student: Student) -> None:
    """Code that does nothing breaks no rule, but has not earned the marks for keeping them."""
    has_fields = student.recall(outward_form, [])["has_fields"]
    if not has_fields and student.glance(faces, FIVE, HEARTS) != [FIVE, HEARTS]:
        student.fail("Card(FIVE, HEARTS) stores nothing yet.")
