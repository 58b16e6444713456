"""The two ways in which a command can end early. Each is shown as one line."""

from collections.abc import Iterable


class UsageError(Exception):
    """Bad usage or input: exit code 2."""


class GraderFault(Exception):
    """Something went wrong on our side: exit code 3, and never a student's zero."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Say which of the choices was probably meant, or else list them all."""
    from difflib import get_close_matches

    choices = list(choices)
    close = get_close_matches(word, choices, 1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(choices)}."
