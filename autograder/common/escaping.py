"""Keeps users' text as text, wherever it is shown."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = ("=", "+", "-", "@")


def for_terminal(text: str) -> str:
    """Spell out control characters, which could otherwise move the cursor or recolour a line."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return for_terminal(text).replace("\n", "\\n")


def for_spreadsheet(text: str) -> str:
    """The text as a cell. A leading apostrophe stops a spreadsheet from running a formula."""
    text = for_terminal(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def counted(number: float, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
