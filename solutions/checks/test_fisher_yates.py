"""Checks for fisher_yates_shuffle."""

from autograder.plugin import Lab, Report, Student, points, probe

from .support import discipline
from .support.shuffle import shared as shuffling

SIZES = (10, 7)


class Watched(Report):
    order: list[int]
    left_in: list[list[int]]  # The order in which the cards left the deck.


@probe
def watched(lab: Lab, size: int) -> Watched:
    cards = lab.pack(size)
    deck, shuffle = lab.deck(cards), lab.fisher_yates_shuffle
    with lab.chance.scripted(), lab.watch(deck) as watch:
        lab.attempt(shuffle, deck, lab.chance.rng)
    departures = [list(lab.order(order, cards)) for order in watch.departures()]
    report: Report = watch.report()
    return {**report, "order": list(lab.order(deck, cards)), "left_in": departures}


def watch_it(student: Student) -> list[Watched]:
    return [
        student.recall(watched, size, call=shuffling.call(student, size), allowance=2)
        for size in SIZES
    ]


def left_in_their_new_order(order: list[int], departures: list[int]) -> bool:
    """In either direction. The bottom card need not have left at all."""
    picked = [number for number in departures if number != order[-1]]
    return picked in (order[:-1], order[-2::-1])


@points(1.5)
def test_keeps_its_cards(student: Student) -> None:
    """A deck of any size is shuffled, and keeps all its cards"""
    shuffling.keeps_its_cards(student)


@points(3.5)
def test_fair(student: Student) -> None:
    """Every order of up to five cards is equally likely"""
    shuffling.is_fair_when_small(student)


@points(2)
def test_fair_when_large(student: Student) -> None:
    """The shuffle is also fair for one pack and for two packs"""
    shuffling.is_fair_when_large(student)


@points(3)
def test_method(student: Student) -> None:
    """Each random number picks the next card to take out of the deck"""
    shuffling.refuse_library(student)
    for size, report in zip(SIZES, watch_it(student), strict=True):
        order, described = report["order"], shuffling.call(student, size)
        shuffling.expect_same_cards(student, size, order)
        if order in (sorted(order), sorted(order)[::-1]):
            shuffling.fail(student, f"{described} did not mix the cards.", size)
        if not any(left_in_their_new_order(order, left) for left in report["left_in"]):
            message = f"{described} did not take the cards out of the deck in their new order."
            if report["left_in"][:1] in ([sorted(order)], [sorted(order)[::-1]]):
                student.fail(message, "shuffles-a-list")
            shuffling.fail(student, message, size)
        if report["fewest"] > 1:
            shuffling.fail(
                student, f"{described} never moved all the cards to a list or stack.", size
            )


@points(1)
def test_discipline(student: Student) -> None:
    """Only the allowed operations are used"""
    for size, report in zip(SIZES, watch_it(student), strict=True):
        discipline.keeps_out_of_stacks(student, report)
        if places := list(discipline.loops_over_cards(student, report, deck_only=True)):
            student.fail(
                "This line goes through the deck's cards one by one.", "iterates-deck", places[0]
            )
        if report["third_container_at"]:
            student.fail(
                "This line uses a third stack.", "third-stack", report["third_container_at"]
            )
        discipline.moves_cards(student, report, shuffling.call(student, size))


@points(1)
def test_generator(student: Student) -> None:
    """The random numbers come from the generator that is passed in"""
    shuffling.uses_its_generator(student)
