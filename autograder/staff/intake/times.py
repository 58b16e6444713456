"""Reads the times in a download's names. strptime would follow this machine's language."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from itertools import chain
from zoneinfo import ZoneInfo, available_timezones

from autograder.staff.identity import flattened

# In English, French, Spanish, Portuguese, Italian, Dutch, German and the Scandinavian languages.
_MONTHS = (
    "january janvier enero janeiro gennaio januari janner",
    "february fevrier febrero fevereiro febbraio februari",
    "march mars marzo marco maart marts mrt mrz",
    "april avril abril aprile",
    "may mayo maio maggio mei maj",
    "june juin junio junho giugno",
    "july juillet julio julho luglio",
    "augustus augusti aout agosto",
    "september septembre septiembre setiembre setembro settembre",
    "october octobre octubre outubro ottobre oktober",
    "november novembre noviembre novembro",
    "december decembre diciembre dezembro dicembre dezember desember",
)
_CLOCK = re.compile(
    r"(?<!\d)(?!\d+ \d+[_:.]\d)"  # In "12 21:05", the 12 is the day.
    r"(\d\d?) ?[_:.h]? ?(\d\d)(?:[_:.]\d\d)?\s*(?:([ap])\.? ?m\.?)?\s*$"
)
_STAMP = re.compile(
    r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d+))? ?"
    r"(?:([-+]\d\d):?(\d\d)?|([A-Za-z]{1,5}))?"
)


def looks_like_a_time(text: str) -> bool:
    return bool(re.search(r"(?<!\d)20\d\d(?!\d)", text)) and len(re.findall(r"\d+", text)) > 2


def read_time(text: str) -> datetime | None:
    """The time in this text. None unless the month is a word, or the date starts with its year."""
    text = flattened(text).lower()
    if (clock := _CLOCK.search(text)) is None:
        return None
    date, hour = text[: clock.start()], int(clock[1])
    numbers = [int(digits) for digits in re.findall(r"\d+", date)]
    try:
        if month := _month_in(date):
            day, year = sorted(numbers)
        else:
            year, month, day = numbers
        hour = hour % 12 + (12 if clock[3] == "p" else 0) if clock[3] else hour
        return datetime(year, month, day, hour, int(clock[2])) if year > 2000 else None
    except ValueError:
        return None


def _month_in(date: str) -> int | None:
    """By the word nearest the year, since a weekday can look like a month: mar, 2 ott."""
    before, *after = (re.findall(r"[^\W\d_]{3,}", side) for side in re.split(r"\d{4}", date))
    words = [word for word in (*reversed(before), *chain(*after)) if word != "del"]
    fitting = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if words and any(name.startswith(words[0]) for name in names.split())
    ]
    return fitting[0] if len(fitting) == 1 else None


def read_stamp(text: str, zone: tzinfo | None = None) -> datetime | None:
    """The time in a stamp from nbgrader or Gradescope. With no zone it is in UTC.

    A name such as EST is first looked for in `zone`, the course's. Otherwise it must mean the same
    everywhere: CST is used in both Chicago and Shanghai.
    """
    if (found := _STAMP.fullmatch(text.strip())) is None:
        return None
    day, clock, fraction, hours, minutes, name = found.groups()
    written = f"{day} {clock}.{(fraction or '0')[:6]}{hours or '+00'}{minutes or '00'}"
    try:
        moment = datetime.strptime(written, "%Y-%m-%d %H:%M:%S.%f%z")
        if name in (None, "UTC", "GMT", "Z"):
            return moment.astimezone(timezone.utc)
        offsets = _offsets(name, moment, [zone] if zone else [])
        offsets = offsets or _offsets(name, moment, _all_zones())
        return moment - offsets.pop() if len(offsets) == 1 else None
    except (ValueError, OverflowError):
        return None


def _offsets(name: str, moment: datetime, zones: list[tzinfo]) -> set[timedelta]:
    """In the hour that happens twice, the name says which of the two is meant."""
    readings = (moment.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    return {each.utcoffset() or timedelta() for each in readings if each.tzname() == name}


@cache
def _all_zones() -> list[tzinfo]:
    return [ZoneInfo(name) for name in available_timezones()]
