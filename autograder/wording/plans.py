"""A function's plan: its steps are shuffled, and the student puts them in order."""

import re
import zlib
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from autograder.assignment.catalogue import filled_in
from autograder.assignment.folder import Assignment
from autograder.assignment.part_help import FunctionHelp
from autograder.common.errors import UsageError

_SHUFFLES = 8


class Step(NamedTuple):
    letter: str
    text: str
    why: str
    follows: frozenset[str]  # The letters of the steps that must come before it.


class Plan(NamedTuple):
    function: str
    steps: list[Step]  # As they are shown, which is in the order of their letters.


class Judgement(NamedTuple):
    is_right: bool
    text: str
    in_order: list[str]  # The texts of the first steps, as far as their order works.


def plan_of(assignment: Assignment, function: FunctionHelp) -> Plan:
    """The same shuffle each time, so that the letters stay. It is never a right order."""
    places = range(len(function.plan))
    follows = [
        {above for above in range(place) if above + 1 not in step.may_precede}
        for place, step in enumerate(function.plan)
    ]

    def steps_too_early(order: Sequence[int]) -> int:
        return sum(not follows[place] <= {*order[:at]} for at, place in enumerate(order))

    def shuffled(turn: int) -> list[int]:
        texts = [f"{turn} {step.text}".encode() for step in function.plan]
        return sorted(places, key=lambda place: zlib.crc32(texts[place]))

    wrong = (order for order in map(shuffled, range(_SHUFFLES)) if steps_too_early(order))
    order = next(wrong, list(reversed(places)))
    letters = dict(zip(order, ascii_uppercase, strict=False))
    steps = [
        Step(
            letters[place],
            filled_in(assignment, function.plan[place].text),
            filled_in(assignment, function.plan[place].why),
            frozenset(letters[above] for above in follows[place]),
        )
        for place in order
    ]
    return Plan(function.name, steps)


def judge(plan: Plan, typed: str) -> Judgement:
    """`typed` has each step's letter once, in any case and with anything between them."""
    steps = {step.letter: step for step in plan.steps}
    order = _letters_in(typed, list(steps))
    for at, letter in enumerate(order):
        if not steps[letter].follows <= {*order[:at]}:
            start = f"Your first {at} steps are in a good order. " if at > 1 else ""
            if at == 1:
                start = "Your first step is a good one. "
            why = steps[letter].why or "Which of the other steps must happen before it?"
            said = f"Not yet. {start}In this plan, step {letter} comes later. {why}"
            return Judgement(False, said, [steps[each].text for each in order[:at]])
    said = f"That order works. Now write {plan.function}, one step at a time."
    return Judgement(True, said, [steps[letter].text for letter in order])


def _letters_in(typed: str, letters: list[str]) -> list[str]:
    order = re.findall(r"[^\W_]", typed[:200].upper())
    rule = f"Give each of the letters A to {letters[-1]} once."
    for letter in order:
        if letter not in letters:
            raise UsageError(f"The plan has no step {letter}. {rule}")
        if order.count(letter) > 1:
            raise UsageError(f"Your order has {letter} more than once. {rule}")
    if missing := [letter for letter in letters if letter not in order]:
        raise UsageError(f"Your order leaves out {', '.join(missing)}. {rule}")
    return order
