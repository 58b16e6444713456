"""The two ways in which a command can end early. Each is shown as one line."""

from collections.abc import Iterable
from pathlib import Path
from traceback import extract_tb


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


def where_raised(error: BaseException, folder: Path) -> str:
    """An error in an author's file, as one line that names the file and the line."""
    places = [(each.filename, each.lineno) for each in extract_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        text = error.msg
    inside = [(file, line) for file, line in places if folder in Path(file).parents]
    where = "{}, line {}".format(*inside[-1]) if inside else folder
    return f"{where}: {type(error).__name__}: {text}"
