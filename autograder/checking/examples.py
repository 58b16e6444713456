"""A check's text of code, as an example for a student: its words, and what is special about it."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from autograder.checking.verdicts import Call, Input
from autograder.common import syntax
from autograder.source.queries import called_name

MOST_CALLS_IN_A_SENTENCE = 4
_CONTAINERS: dict[type, str] = {
    list: "list",
    tuple: "tuple",
    str: "text",
    dict: "dictionary",
    set: "set",
}


@lru_cache(maxsize=500)
def call_of(code: str, *_: object) -> Call:
    """Code such as "a = f(); a.g()", in words and with one statement to a line."""
    statements = syntax.body_of(code)
    *before, last = [ast.get_source_segment(code, each) or "" for each in statements] or [code]
    if len(before) >= MOST_CALLS_IN_A_SENTENCE:
        words = f"After the lines below, {last}"
        return Call(" ".join(words.split("\n")), *before, last, steps=[*before, last])
    words = f"After {'; '.join(before)}: {last}" if before else last
    return Call(" ".join(words.split("\n")), *before, last)


def clearest(codes: Sequence[str]) -> str:
    """The shortest that calls what the first does. One with nothing in it shows too little."""
    alike = [code for code in codes if _last_called(code) == _last_called(codes[0])]
    return min(alike, key=lambda code: (any(map(_is_empty, _arguments(code))), len(code)))


def input_of(code: str) -> Input:
    words = "; ".join(line.strip() for line in code.split("\n"))
    return Input(words, list(_traits(_arguments(code))))


def _last_call(code: str) -> ast.Call | None:
    match syntax.body_of(code)[-1:]:
        case [ast.Expr(ast.Call() as call)]:
            return call
    return None


def _last_called(code: str) -> str:
    return called_name(_last_call(code))


def _arguments(code: str) -> list[Any]:
    """Those of its last call, if they are all written out as plain values."""
    call = _last_call(code)
    try:
        return [ast.literal_eval(argument) for argument in call.args] if call else []
    except (ValueError, TypeError):
        return []


def _is_empty(value: Any) -> bool:
    return type(value) in _CONTAINERS and not value


def _traits(arguments: list[Any]) -> Iterator[str]:
    """The most telling come first."""
    numbers = [each for each in arguments if type(each) in (int, float)]
    containers = [each for each in arguments if type(each) in _CONTAINERS]
    for items in containers:
        kind = _CONTAINERS[type(items)]
        if not items:
            yield from (f"an empty {kind}", "an argument with no items")
        elif kind != "text":
            yield from _traits_of_items(list(items), [a for a in arguments if a is not items])
            yield f"a {kind}"
    if any(number < 0 for number in numbers):
        yield "a negative number"
    if 0 in numbers:
        yield "a 0"
    if len(numbers) > len(set(numbers)):
        yield "two equal numbers"


def _traits_of_items(items: list[Any], others: list[Any]) -> Iterator[str]:
    yield "exactly one item" if len(items) == 1 else "more than one item"
    if len(set(map(repr, items))) < len(items):
        yield "an item that occurs twice"
    for other in others:
        yield f"a value that is {'among' if other in items else 'not among'} the items"
        if all(type(each) in (int, float) for each in (other, *items)):
            if other > max(items):
                yield "a number that is greater than every item"
            elif other < min(items):
                yield "a number that is less than every item"
