"""In a cell, a wrong argument, unfinished code or Stop gets a sentence, and not our traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from autograder.common.errors import UsageError
from autograder.experiment.arguments import Arguments, Value, with_checked_arguments
from autograder.experiment.trial import NotReady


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
    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value | None]:
        checked = with_checked_arguments(example)(function)

        @wraps(function)
        def polite(*arguments: Arguments.args, **options: Arguments.kwargs) -> Value | None:
            with plain_messages():
                return checked(*arguments, **options)
            return None

        return polite

    return decorate
