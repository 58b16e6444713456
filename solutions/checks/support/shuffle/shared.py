"""The checks that the two random shuffles share. Cards are numbered from 1, in starting order."""

import math
from itertools import permutations
from typing import NamedTuple, NoReturn

from autograder.plugin import Call, Raised, Student, counted

from .. import examples, fairness
from ..cards import cards_text, order_text
from .mistakes import name_the_mistake
from .probes import GRID, once, runs_of, sampled, walked

LOWEST, HIGHEST = 0, -1
_SAMPLES = {2: 1000, 3: 3000, 4: 8000, 5: 2400}
_AS_GOOD_AS_CONTINUOUS = 2**24


def call(student: Student, size: int) -> Call:
    if student.part == "twentyone":
        name, pile = "shuffle_deck", "cards"
        setup = f"cards = [Card(n % 13 + 1, n // 13 % 4) for n in range({size})]"
        if size <= 13:
            setup = f"cards = [Card(rank, Card.SPADES) for rank in {[*range(1, size + 1)]}]"
        setup = setup if size else "cards = []"
    else:
        name, pile, setup = "fisher_yates_shuffle", "deck", examples.numbered_deck("deck", size)
    lost = f"not len({pile}) == len({{id(c) for c in {pile} if isinstance(c, Card)}}) == {size}"
    return Call(
        f"{name} on {cards_text(size)}", setup, f"{name}({pile}, {examples.RNG})", shows_it=lost
    )


def fail(student: Student, message: str, size: int) -> NoReturn:
    student.fail(message, name_the_mistake(student), call=call(student, size))


class Shuffled(NamedTuple):
    order: list[int]
    sizes: list[int]
    answers: list[int]
    used: list[str]


def shuffles(student: Student, size: int, scripts: list[list[int]]) -> list[Shuffled]:
    """One run for each script of draws. Each must give back the same cards."""
    described, allowance = call(student, size), 1 + min(size, 300) / 100
    runs = student.recall(runs_of, student.part, size, scripts, call=described, allowance=allowance)
    return [
        Shuffled(expect_same_cards(student, size, r["order"]), r["sizes"], r["answers"], r["used"])
        for r in runs
    ]


def expect_same_cards(student: Student, size: int, order: list[int] | Raised) -> list[int]:
    if isinstance(order, Raised):
        raise student.explain(order, call(student, size), name_the_mistake(student))
    if sorted(order) != list(range(1, size + 1)):
        was, now = order_text(range(1, size + 1)), order_text(order)
        stranger = " `?` means an item that is not one of those cards." if "?" in now else ""
        fail(
            student,
            f"{call(student, size)} turned {was} into {now}; "
            f"each card should be there exactly once.{stranger}",
            size,
        )
    return order


def refuse_library(student: Student) -> None:
    run = shuffles(student, 12, [[]])[0]
    keys = [run.answers[number - 1] for number in run.order] if len(run.sizes) == 12 else []
    is_sorted_by_keys = len(set(run.sizes)) == 1 and sorted(keys) in (keys, keys[::-1])
    if "library" in run.used or (keys and is_sorted_by_keys):
        how = "calls `shuffle()` or `sample()`" if "library" in run.used else "sorts by random keys"
        student.fail(f"{call(student, 12)} {how}.", "library-shuffle", call=call(student, 4))


def keeps_its_cards(student: Student) -> None:
    for size in student.cases("sizes"):
        if size > 1000:  # Slow enough with one run.
            shuffles(student, size, [[LOWEST] * size])
            continue
        if size < 50:
            runs = shuffles(student, size, [[], [], [LOWEST] * size, [HIGHEST] * size])
        else:
            runs = _extremes(student, size)
        # Three cards make the clearest example, but need many runs to rule out luck.
        more: list[list[int]] = [[]] * (20 if size == 3 else 2)
        if (
            (size == 3 or size > 20)
            and _are_unmoved(runs)
            and _are_unmoved(shuffles(student, size, more))
        ):
            fail(
                student, f"{call(student, size)} left them in the order that they started in.", size
            )


def _are_unmoved(runs: list[Shuffled]) -> bool:
    return all(run.order == sorted(run.order) for run in runs)


def _extremes(student: Student, size: int) -> list[Shuffled]:
    """All the lowest draws, and all the highest: these find a draw that is out of range."""
    return shuffles(student, size, [[LOWEST] * size, [HIGHEST] * size])


def is_fair_when_small(student: Student) -> None:
    refuse_library(student)
    for size, samples in _SAMPLES.items():
        odds, outcomes = _odds(student, size, samples), math.factorial(size)
        for order in odds.counts:
            if order is None:  # Some draws made it raise: find them, to show that.
                shuffles(student, size, [[LOWEST] * size, [HIGHEST] * size, *[[]] * 50])
                fail(
                    student, f"{call(student, size)} raises an error for some random numbers.", size
                )
            expect_same_cards(student, size, order)
        if odds.is_even(outcomes):
            continue
        orders = sorted(permutations(range(1, size + 1)), key=lambda o: odds.counts.get(o, 0))
        rare, common = orders[0], orders[-1]
        if rare not in odds.counts:
            seen = f"only {len(odds.counts)} of the {outcomes} orders can appear. "
            seen += f"The order {order_text(rare)} never appears."
        else:
            seen = f"the order {order_text(common)} appears {odds.share(common)} of the time, but "
            seen += f"the order {order_text(rare)} appears only {odds.share(rare)} of the time. "
            seen += f"Each order should appear 1/{outcomes} of the time."
        choices = "" if name_the_mistake(student) else _choices(student, size)
        fail(student, f"With {size} cards, {seen}{choices}", size)


def _choices(student: Student, size: int) -> str:
    """How many values each random number could take, if that is where the bias comes from."""
    run = student.glance(once, student.part, size, [])
    needed = list(range(size, 1, -1))
    if not run or not 0 < len(run["sizes"]) < 10:
        return ""
    asked = f" Your code asks for {counted(len(run['sizes']), 'random number')}"
    if len(run["sizes"]) < size - 1:
        return f"{asked}. A fair shuffle asks for a new one each time that it picks a card."
    if "continuous" in run["used"]:
        return ""
    if sorted((n for n in run["sizes"] if n > 1), reverse=True) == needed:
        return ""
    had, fair = (", then ".join(map(str, each)) for each in (run["sizes"], needed))
    return (
        f"{asked}. The number of possible values is {had}. In a fair shuffle it is {fair}. "
        "A card is never picked twice, and each pick is from all the cards that are left."
    )


def _odds(student: Student, size: int, samples: int) -> fairness.Odds:
    described = call(student, size)
    return fairness.measure(
        lambda: student.run(walked, student.part, size, GRID, call=described, allowance=3),
        lambda: student.run(sampled, student.part, size, samples, call=described, allowance=4),
        math.factorial(size),
    )


def is_fair_when_large(student: Student) -> None:
    refuse_library(student)
    for size in (52, 104):
        runs = shuffles(student, size, [[]] * fairness.runs_to_catch_a_stuck_card(size))
        orders = [run.order for run in runs]
        for place, numbers in enumerate(zip(*orders, strict=True), 1):
            if len(set(numbers)) == 1:
                stuck = f"card {numbers[0]} always ends at position {place}"
                fail(student, f"With {size} cards, {stuck}.", size)
        if not fairness.inversions_are_typical(orders):
            fail(
                student,
                f"With {size} cards, the new order depends too much on the old order.",
                size,
            )
        _draws_can_be_even(student, size, runs)


def _draws_can_be_even(student: Student, size: int, runs: list[Shuffled]) -> None:
    """If the same draws are always made, their combinations must share out among the orders."""
    extremes, sizes = _extremes(student, size), runs[0].sizes
    is_retry_loop = any(run.sizes != sizes for run in (*runs, *extremes))
    if is_retry_loop or max(sizes, default=0) >= _AS_GOOD_AS_CONTINUOUS:
        return
    ways, orders = math.prod(sizes), math.factorial(size)
    if ways % orders:
        message = f"With {size} cards, your random numbers cannot give every order the same chance."
        if sizes:
            message += f" The number of possible values for each one is: {order_text(sizes)}."
        fail(student, message, size)
    if ways == orders and sizes[0] == size:  # Then no two sequences of draws may agree.
        firsts = [[first, *[LOWEST] * size] for first in (size // 2, size - 2, size - 1)]
        different = {tuple(run.order) for run in (extremes[0], *shuffles(student, size, firsts))}
        if len(different) <= len(firsts):
            same = "different values of the first random number pick the same card"
            fail(student, f"With {size} cards, {same}.", size)


def uses_its_generator(student: Student) -> None:
    used = student.run(once, student.part, 12, [], call=call(student, 12))["used"]
    expect_given_generator(student, used, call(student, 12))


def expect_given_generator(student: Student, used: list[str], described: str) -> None:
    if "reseeded" in used:
        student.fail(
            f"{described} sets the seed of the generator that it uses.", "reseeds", call=described
        )
    if "module" in used:
        student.fail(
            f"{described} takes numbers from the `random` module.", "random-module", call=described
        )
    if "given" not in used:
        student.fail(
            f"{described} took no number from the generator that it was given.", call=described
        )
