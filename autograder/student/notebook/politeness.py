"""In a cell, a wrong argument, unfinished code or Stop gets a sentence, and not our traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from autograder.activities.arguments import check_arguments
from autograder.activities.trial import NotReady
from autograder.common.errors import UsageError
from autograder.student.notebook import work

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Stopped(KeyboardInterrupt):
    """It is still an error, so that Stop also ends Run All."""

    def _render_traceback_(self) -> list[str]:
        return ["Stopped. Your work is safe."]


@contextmanager
def plain_messages() -> Iterator[None]:
    try:
        yield
    except (NotReady, UsageError) as reason:
        print(reason)
    except KeyboardInterrupt:
        raise Stopped from None


def politely(
    example: str,
) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value | None]]:
    """`example` is a right call, with PART for the name of a part."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value | None]:
        @wraps(function)
        def polite(*arguments: Arguments.args, **options: Arguments.kwargs) -> Value | None:
            with plain_messages():
                first = work.course().assigned[0]
                check_arguments(function, example.replace("PART", first), arguments, options)
                return function(*arguments, **options)
            return None

        return polite

    return decorate
