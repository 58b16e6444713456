"""Sequences of stack operations. A step is [operation, argument, what it should give]."""

from collections.abc import Sequence
from itertools import product
from random import Random
from string import ascii_lowercase
from typing import Any

from autograder.plugin import Tables, solution

Step = tuple[str, Any]
POP, PEEK, LEN, LIST = ((name, None) for name in ("pop", "peek", "len", "list"))
IS_EMPTY = ("is_empty", None)
_SOLVED = solution()


def stack_cases(rng: Random, public: bool) -> Tables:
    letters = list(ascii_lowercase if public else rng.sample(ascii_lowercase, 26))
    sizes = (1, 2, 3, 4) if public else (rng.randint(5, 7),)

    def filled(size: int) -> list[Step]:
        return _pushes(letters[:size])

    spots = [(size, position) for size in sizes for position in range(1, size + 1)]
    outside = [
        (size, (operation, position))
        for size in (0, *sizes)
        for operation in ("get_at", "delete_at")
        for position in (0, size + 1, -1, size + 2, -size - 1, 5000)
    ]
    odd_items: list[list[object]] = [
        [None],
        [0],
        [""],
        [False],
        [[]],
        ["a", None, "b"],
        [None, None],
    ]
    odd_items += [["a", "b", "a"], ["a", "a", "b"], ["b", "a", "b", "a"], [1, True, 1.0]]
    sequences = {
        "push_pop": [[*filled(n), *[POP] * n, *filled(2), POP, POP] for n in sizes]
        + [[*filled(n + 1), POP, ("push", "z"), *[POP] * (n + 1)] for n in sizes],
        "peek": [[*filled(n), PEEK, PEEK, POP, ("push", "z"), PEEK] for n in sizes],
        "size": [[LEN, IS_EMPTY, *_counting([*filled(n), *[POP] * n])] for n in sizes],
        "iteration": [[*filled(n), LIST, LIST, ("pairs", None), *[POP] * n] for n in (0, *sizes)],
        "get_at": [[*filled(n), ("get_at", p), ("get_at", p), *[POP] * n] for n, p in spots],
        "delete_at": [
            [*filled(n), ("delete_at", p), *[POP] * (n - 1), LEN, IS_EMPTY] for n, p in spots
        ],
        "empty": [
            [*filled(n), *[POP] * n, refused, LEN, *filled(1), POP]
            for n in (0, sizes[0], sizes[-1])
            for refused in (POP, PEEK)
        ],
        "positions": [[*filled(n), step, LEN, *[POP] * n] for n, step in outside],
        "any_item": [steps for items in odd_items for steps in _every_use(items)] if public else [],
        "mixed": (_short_mixes() if public else []) + [_random_mix(rng) for _ in range(12)],
    }
    return {
        name: [_answered(steps) for steps in group] for name, group in sequences.items() if group
    }


def _pushes(items: Sequence[object]) -> list[Step]:
    return [("push", item) for item in items]


def _counting(steps: list[Step]) -> list[Step]:
    return [each for step in steps for each in (step, LEN, IS_EMPTY)]


def _every_use(items: list[object]) -> list[list[Step]]:
    size, filled = len(items), _pushes(items)
    looks = [*filled, LEN, IS_EMPTY, PEEK, LIST, *(("get_at", p + 1) for p in range(size))]
    deletions = [[*filled, ("delete_at", p + 1), *[POP] * (size - 1)] for p in range(size)]
    return [[*looks, *[POP] * size, IS_EMPTY], *deletions]


def _short_mixes() -> list[list[Step]]:
    """Every two changes to a stack of up to three, with a look before and after each."""
    mixes = []
    for size, changes in product((1, 2, 3), product(("push", "pop", "first", "last"), repeat=2)):
        steps, held = _pushes("abc"[:size]), size
        for change, item in zip((*changes, "push"), "xyz", strict=True):
            position = 1 if change == "first" else held
            steps += [("get_at", held)] if held else []
            steps.append({"push": ("push", item), "pop": POP}.get(change, ("delete_at", position)))
            held = held + 1 if change == "push" else max(held - 1, 0)
        mixes.append([*steps, ("get_at", held), LIST, LEN])
    return mixes


def _random_mix(rng: Random) -> list[Step]:
    steps, held = list[Step](), 0
    for item in rng.sample(ascii_lowercase, 26):
        position = rng.randint(1, max(held, 1))
        looks = [PEEK, LEN, IS_EMPTY, LIST, ("get_at", position), ("get_at", position)]
        step = rng.choice([*[("push", item)] * 8, POP, *[("delete_at", position)] * 3, *looks])
        held = held + 1 if step[0] == "push" else max(held - (step[0] in ("pop", "delete_at")), 0)
        steps.append(step)
    return [*steps, LIST, LEN]


def _answered(steps: list[Step]) -> list[list[Any]]:
    stack = _SOLVED.Stack()
    return [[operation, given, _result(stack, operation, given)] for operation, given in steps]


def _result(stack: Any, operation: str, argument: Any) -> Any:
    """Items are given back as their repr(), which tells 1 from True and None from nothing."""
    match operation:
        case "push":
            return stack.push(argument)
        case "len":
            return len(stack)
        case "is_empty":
            return stack.is_empty()
        case "list":
            return [repr(item) for item in stack]
        case "pairs":
            return sum(1 for _ in stack for _ in stack)
    method = getattr(stack, operation)
    try:
        return repr(method() if argument is None else method(argument))
    except IndexError:
        return "IndexError"
