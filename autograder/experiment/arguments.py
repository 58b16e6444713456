"""Checks the arguments of a call that a student types in a notebook or in the browser."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from types import UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from autograder.common.errors import UsageError, suggestion

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_SETTINGS: dict[str, Any] = {
    "packs": int,
    "sessions": int,
    "soft_aces": bool,
    "seed": int,
    "deck": Any,
}


def with_checked_arguments(
    example: str,
) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """`example` is a right call. Any **settings are those of an Experiment."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        @wraps(function)
        def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Value:
            if fault := _fault(inspect.signature(function), arguments, options):
                raise UsageError(f"{fault} A call looks like this: {example}")
            return function(*arguments, **options)

        return checked

    return decorate


def _fault(signature: inspect.Signature, arguments: Sequence[Any], options: dict[str, Any]) -> str:
    kinds = {name: each.annotation for name, each in signature.parameters.items()}
    if kinds.pop("settings", None):
        kinds |= _SETTINGS
    for name in options.keys() - kinds.keys():
        return f"There is no setting called {name}. {suggestion(name, kinds)}"
    try:
        given = signature.bind(*arguments, **options).arguments
    except TypeError:
        return "That is too many arguments, or too few."
    for name, value in (given.pop("settings", {}) | given).items():
        is_many = name in signature.parameters and "*" in str(signature.parameters[name])
        if not _fits(value, Sequence[kinds[name]] if is_many else kinds[name]):  # type: ignore[valid-type]
            wanted = "text in quotes" if kinds[name] is str else f"another kind of value for {name}"
            shown = getattr(value, "__name__", repr(value))[:60]
            return f"This needs {wanted}, and was given {shown}."
    return ""


def _fits(value: Any, kind: Any) -> bool:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_fits(value, each) for each in inner)
    if origin is tuple:
        is_a_row = isinstance(value, tuple | list) and len(value) == len(inner)
        return is_a_row and all(map(_fits, value, inner))
    if origin is Sequence:
        return isinstance(value, tuple | list | range) and all(_fits(v, inner[0]) for v in value)
    return kind is Any or isinstance(value, kind)
