"""Checks the arguments of a call that a student types in a notebook or in the browser."""

import inspect
from collections.abc import Callable, Sequence
from types import UnionType
from typing import Any, get_args, get_origin

from autograder.common.errors import UsageError, suggestion


def check_arguments(
    function: Callable[..., Any],
    example: str,
    arguments: Sequence[Any],
    options: dict[str, Any],
    settings: dict[str, Any] | None = None,
    skipped: int = 0,
) -> None:
    """`example` is a right call. The first `skipped` parameters are not the student's to give."""
    signature = inspect.signature(function)
    signature = signature.replace(parameters=list(signature.parameters.values())[skipped:])
    if fault := _fault(signature, arguments, options, settings or {}):
        raise UsageError(f"{fault} A call looks like this: {example}")


def _fault(
    signature: inspect.Signature,
    arguments: Sequence[Any],
    options: dict[str, Any],
    settings: dict[str, Any],
) -> str:
    parameters = signature.parameters
    rest = next((name for name, each in parameters.items() if each.kind is each.VAR_KEYWORD), "")
    kinds = {name: each.annotation for name, each in parameters.items() if name != rest} | settings
    if unknown := [name for name in options if name not in kinds]:
        return f"There is no setting called {unknown[0]}. {suggestion(unknown[0], kinds)}"
    try:
        given = signature.bind(*arguments, **options).arguments
    except TypeError:
        return "That is too many arguments, or too few."
    for name, value in (given.pop(rest, {}) | given).items():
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
    if kind is float:
        return isinstance(value, int | float)
    return kind in (Any, inspect.Parameter.empty) or isinstance(value, origin or kind)
