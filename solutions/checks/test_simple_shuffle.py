"""Checks for simple_shuffle. Cards are numbered from 1 at the top."""

from itertools import pairwise

from autograder.plugin import Call, Lab, Raised, Report, Student, points, probe

from .support import discipline, examples
from .support.cards import cards_text, order_text
from .support.rows import OrderRow


class Watched(Report):
    order: tuple[int, ...]


@probe
def shuffled(lab: Lab, size: int, twins: bool) -> list[int]:
    cards = [lab.Card(5, 1) for _ in range(size)] if twins else lab.pack(size)
    deck = lab.deck(cards)
    lab.simple_shuffle(deck)
    return list(lab.order(deck, cards))


@probe
def watched(lab: Lab, size: int) -> Watched:
    cards = lab.pack(size)
    deck, shuffle = lab.deck(cards), lab.simple_shuffle
    with lab.watch(deck) as watch:
        lab.attempt(shuffle, deck)
    report: Report = watch.report()
    return {**report, "order": lab.order(deck, cards)}


def call(size: int, *_: object) -> Call:
    code = examples.numbered_deck("deck", size), "simple_shuffle(deck)"
    return Call(f"simple_shuffle on {cards_text(size)}", *code)


def expect_orders(student: Student, table: str) -> None:
    rows = student.rows(table, OrderRow)
    seen = student.by_size(shuffled, [(row.size, False) for row in rows], call)
    for (size, accepted), got in zip(rows, seen, strict=False):
        if got in accepted:
            continue
        mistake = diagnose(student, size, got)
        if isinstance(got, Raised):
            raise student.explain(got, call(size), mistake)
        stranger = " `?` means an item that is not one of those cards." if 0 in got else ""
        student.fail(
            f"simple_shuffle turned {order_text(range(1, size + 1))} into {order_text(got)}; "
            f"it should be {order_text(accepted[0])} (top card first).{stranger}",
            mistake,
            call=call(size),
        )


def diagnose(student: Student, size: int, got: list[int] | Raised) -> str | None:
    accepted = dict(student.public("even"))
    twelve, pack = (student.glance(shuffled, count, False) for count in (12, 52))
    if twelve in accepted[12]:
        if student.glance(shuffled, 12, True) != twelve:
            return "equal-cards-collide"
        if size % 2 and isinstance(got, Raised):
            return "uneven-halves-crash" if got.is_a("IndexError") else None
        if size % 2 and isinstance(got, list) and len(got) == size - 1:
            return "odd-card-lost"
        if size == 0:
            return "empty-deck-fails"
        # Only a shoe goes wrong, and by a cut at half a pack.
        return "fixed-size" if size > 52 and isinstance(got, list) and got[:2] == [27, 28] else None
    if pack in accepted[52]:
        return "fixed-size"
    return None if twelve is None else diagnose_order(student, twelve, accepted[12])


def diagnose_order(student: Student, got: list[int], accepted: list[list[int]]) -> str | None:
    if not got:
        return "deck-left-empty"
    if sorted(got) != list(range(1, 13)):
        return None
    if got[::-1] in accepted:
        return "result-upside-down"
    uses = report["uses"] if (report := student.glance(watched, 12)) else []
    if got == sorted(got) and not any(op == "pop" and own for op, own, _ in uses):
        return "not-in-place" if any(op == "push" for op, _, _ in uses) else None
    if got == [*range(7, 13), *range(1, 7)]:
        return "halves-not-interleaved"
    if all({a, b} == {2 * n + 1, 2 * n + 2} for n, (a, b) in enumerate(_pairs(got))):
        return "deals-alternately" if got != sorted(got) else None
    # Popping while the count is under half of what is left stops at a third: 4 of 12.
    upper = [place for place, number in enumerate(got) if number <= 4]
    is_cut_at_four = all(b - a == 2 for a, b in pairwise(upper)) and upper[0] in (4, 5)
    return "shrinking-half" if is_cut_at_four else None


def _pairs(order: list[int]) -> list[tuple[int, int]]:
    return list(zip(order[::2], order[1::2], strict=True))


@points(3)
def test_even(student: Student) -> None:
    """The cards go back from the two halves in turn, one at a time"""
    expect_orders(student, "even")


@points(2)
def test_odd(student: Student) -> None:
    """With an odd number of cards, the extra card goes back last"""
    expect_orders(student, "odd")


@points(1)
def test_tiny(student: Student) -> None:
    """The shuffle works with one card, and with no cards"""
    expect_orders(student, "tiny")


@points(1)
def test_shoes(student: Student) -> None:
    """A shoe of several packs is shuffled the same way"""
    expect_orders(student, "shoes")


@points(3)
def test_discipline(student: Student) -> None:
    """Cards move only between the tops of the deck and two stacks"""
    reports = student.each(watched, [[8], [7], [2]], call, allowance=2)
    for report in reports:
        discipline.keeps_out_of_stacks(student, report)
        for operation, _, callers in report["uses"]:
            if operation in (*discipline.BY_POSITION, "combine"):
                mistake = None if operation == "combine" else "position-access"
                student.fail(f"`{operation}` is not allowed in this shuffle.", mistake, callers[-1])
        if places := list(discipline.loops_over_cards(student, report, deck_only=False)):
            student.fail("This line goes through a stack's cards.", "iterates-stack", places[0])
        if held_at := report["held_at"]:
            mistake = "cards-in-list" if min(report["order"], default=0) > 0 else None
            student.fail(
                "At this line, three cards are not in any stack or deck.", mistake, held_at
            )
        if report["third_container_at"]:
            student.fail(
                "This line uses a third stack.", "third-stack", report["third_container_at"]
            )
    if uses := list(discipline.attributes_used(student, {"get_at", "delete_at"})):
        module, node = uses[0]
        student.fail(f"This line uses `{node.attr}`.", "position-access", (module, node.lineno))
    discipline.moves_cards(student, reports[0], call(8))
