"""Reads the times in a download's names. strptime would follow this machine's language."""

import re
from datetime import datetime, timezone

from autograder.staff.identity import flattened

# How each month begins in English, French, Spanish, Portuguese, Dutch and German.
_MONTHS = (
    "jan ene", "feb fev", "mar mrt maa", "apr avr abr", "may mai mei", "jun juin", "jul juil",
    "aug aou ago", "sep set", "oct out okt", "nov", "dec dic dez",
)  # fmt: skip
_CLOCK = re.compile(r"(?<!\d)(\d\d?) ?[_:.h]? ?(\d\d)(?:[_:.]\d\d)?\s*(?:([ap])\.? ?m\.?)?\s*$")
_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d+))? ?(UTC|Z|[-+]\d\d:?\d\d)?")


def looks_like_a_time(text: str) -> bool:
    return bool(re.search(r"(?<!\d)20\d\d(?!\d)", text)) and len(re.findall(r"\d+", text)) > 2


def read_time(text: str) -> datetime | None:
    """None unless the month is a word, or the date starts with its year."""
    text = flattened(text).lower()
    if (clock := _CLOCK.search(text)) is None:
        return None
    date, hour = text[: clock.start()], int(clock[1])
    numbers = [int(digits) for digits in re.findall(r"\d+", date)]
    words = re.findall(r"[a-z]+", date)
    months = [
        n for w in words for n, starts in enumerate(_MONTHS, 1) if w.startswith((*starts.split(),))
    ]
    try:
        if months:
            (day, year), month = sorted(numbers), months[-1]
        else:
            year, month, day = numbers
        hour = hour % 12 + (12 if clock[3] == "p" else 0) if clock[3] else hour
        return datetime(year, month, day, hour, int(clock[2])) if year > 2000 else None
    except ValueError:
        return None


def read_stamp(text: str) -> datetime | None:
    """As nbgrader and Gradescope write it. With no zone it is in UTC."""
    if (found := _STAMP.fullmatch(text.strip())) is None:
        return None
    offset = "+0000" if found[4] in (None, "UTC", "Z") else found[4]
    written = f"{found[1]} {found[2]}.{(found[3] or '0')[:6]}{offset}"
    try:
        return datetime.strptime(written, "%Y-%m-%d %H:%M:%S.%f%z").astimezone(timezone.utc)
    except ValueError:
        return None
