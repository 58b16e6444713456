"""Checks for shuffle_deck."""

from itertools import pairwise
from typing import Any

from autograder.plugin import Lab, Student, points, probe

from .support.shuffle import shared as shuffling
from .support.shuffle.mistakes import name_the_mistake

SIZE = 7


@probe
def places_written(lab: Lab, size: int) -> list[int]:
    written: list[int] = []

    class Logged(list[Any]):
        def __setitem__(self, place: Any, value: Any) -> None:
            written.append(place % size if isinstance(place, int) else -1)
            super().__setitem__(place, value)

    cards = Logged(lab.pack(size))
    with lab.chance.scripted():
        lab.shuffle_deck(cards, lab.chance.rng)
    return written[:100]


def swaps_from_the_end(student: Student) -> bool:
    """Seen from inside the list: the places are written in pairs, whose upper end descends."""
    logs = student.each(places_written, [[SIZE]] * 8, lambda _: shuffling.call(student, SIZE))
    uppers = [[max(pair) for pair in zip(log[::2], log[1::2], strict=False)] for log in logs]
    is_in_pairs = all(len(log) % 2 == 0 and -1 not in log for log in logs)
    descends = all(above > below for upper in uppers for above, below in pairwise(upper))
    return is_in_pairs and descends and max(map(len, uppers)) > SIZE // 2


def each_draw_is_one_swap(student: Student) -> bool:
    """Seen from outside, for code that works on a copy: changing the k-th draw changes the
    k-th place from the end, none after it, and at most two before it."""
    middle = (1 << 51) + 12345
    changes = [(k, answer) for k in range(SIZE - 1) for answer in (0, -1)]
    scripts = [[answer if at == k else middle for at in range(SIZE)] for k, answer in changes]
    orders = [run.order for run in shuffling.shuffles(student, SIZE, scripts)]
    for k, (low, high) in enumerate(zip(orders[::2], orders[1::2], strict=True)):
        moved = [place for place in range(SIZE) if low[place] != high[place]]
        if not 2 <= len(moved) <= 3 or moved[-1] != SIZE - 1 - k:
            return False
    return True


@points(1.5)
def test_in_place(student: Student) -> None:
    """A list of any length is shuffled in place, and keeps its cards"""
    shuffling.keeps_its_cards(student)


@points(2)
def test_fair(student: Student) -> None:
    """Every order of up to five cards is equally likely"""
    shuffling.is_fair_when_small(student)


@points(1.5)
def test_fair_when_large(student: Student) -> None:
    """The shuffle is also fair for one pack and for two packs"""
    shuffling.is_fair_when_large(student)


@points(2)
def test_method(student: Student) -> None:
    """The shuffle swaps one position at a time, from the last to the first"""
    shuffling.refuse_library(student)
    if not swaps_from_the_end(student) and not each_draw_is_one_swap(student):
        described = shuffling.call(student, SIZE)
        message = f"{described} does not make its swaps from the last position to the first."
        is_mixing = any(
            run.order != sorted(run.order) for run in shuffling.shuffles(student, 12, [[]])
        )
        fallback = "another-method" if is_mixing else None
        student.fail(
            message, name_the_mistake(student) or fallback, call=shuffling.call(student, 4)
        )


@points(1)
def test_generator(student: Student) -> None:
    """The random numbers come from the generator that is passed in"""
    shuffling.uses_its_generator(student)
