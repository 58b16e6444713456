"""Reads who handed in what, and when, from the names in an LMS's bulk download."""

import re
from collections.abc import Callable
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from autograder.common.text_files import decode


class Entry(NamedTuple):
    """One top-level file or folder of the download."""

    student: str
    name: str
    file: str | None  # Its name within the hand-in: empty for a folder, None for a receipt.
    attempt: str = ""
    submitted: datetime | None = None
    marked_late: bool = False


Read = Callable[[str], bytes]
Entries = dict[str, Entry]

_CANVAS = re.compile(r"(\w*?)_(?:(LATE|late)_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_OUR_NOTEBOOK = re.compile("(lab|experiment).*ipynb")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_\d+_(.+)")
_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_(?:file|onlinetext|comments)_?(.*)")
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ ?- (.+?) ?- ([^-]*\d{4}[^-]*?)(?: - (.+))?")
_BRIGHTSPACE_TIME = re.compile(r"([A-Za-z]{3})\w*\.? (\d+), (\d{4}),? (\d\d?)_?(\d\d)\s?([AP])M")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def recognise(names: list[str], read: Read) -> tuple[str, Entries]:
    """The LMS whose pattern most of these names follow, and what it says of each that does."""
    readers = {"moodle": _moodle, "blackboard": _blackboard, "brightspace": _brightspace}
    for source, reader in readers.items():
        if entries := reader(names, read):
            return source, entries
    entries = _canvas(names)
    return ("canvas", entries) if _is_really_canvas(entries, len(names)) else ("folder", {})


def _is_really_canvas(entries: Entries, total: int) -> bool:
    """Its pattern is so plain that cs_101_2027_ada.zip fits it, and would merge a class."""
    people = {(entry.student, entry.name) for entry in entries.values()}
    attachments = [found[4] for found in map(_CANVAS.fullmatch, entries) if found and found[4]]
    files = [entry.file or "" for entry in entries.values()]
    bundles = [f for f in files if f.endswith((".zip", ".ipynb")) and not _OUR_NOTEBOOK.match(f)]
    return (
        2 * len(entries) >= total > 0
        and len(people) == len(dict(people))  # Each id has one name.
        and len(attachments) == len(set(attachments))
        and all("." in file for file in files)  # It has no folders.
        and (len(people) > 1 or len(bundles) < 2)
    )


def _canvas(names: list[str]) -> Entries:
    entries = {}
    for name in names:
        if found := _CANVAS_ANONYMOUS.fullmatch(name):
            entries[name] = Entry(found[2], "", found[3], marked_late=bool(found[1]))
        elif found := _CANVAS.fullmatch(name):
            file = found[5] or found[6]
            entries[name] = Entry(found[3], found[1], file, marked_late=bool(found[2]))
    return entries


def _moodle(names: list[str], read: Read) -> Entries:
    matches = filter(None, map(_MOODLE.fullmatch, names))
    return {found[0]: Entry(found[2], found[1], found[3]) for found in matches}


def _brightspace(names: list[str], read: Read) -> Entries:
    return {
        found[0]: Entry(found[1], found[2], found[4] or "", found[3], _brightspace_time(found[3]))
        for found in filter(None, map(_BRIGHTSPACE.fullmatch, names))
    }


def _brightspace_time(text: str) -> datetime | None:
    """Parsed by hand, since strptime would follow this machine's language."""
    if (found := _BRIGHTSPACE_TIME.fullmatch(text)) is None:
        return None
    month, day, year, hour, minute, half = found.groups()
    try:
        hours = int(hour) % 12 + (12 if half == "P" else 0)
        return datetime(int(year), _MONTHS.index(month.lower()) + 1, int(day), hours, int(minute))
    except ValueError:
        return None


def _blackboard(names: list[str], read: Read) -> Entries:
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    receipts = {found[0]: decode(read(found[0])).text for found in matches if found[3] is None}
    # Both the assignment and the username may hold underscores, so ask a receipt where one ends.
    columns = zip(*(found[1].split("_")[:-1] for found in matches), strict=False)
    assignment = "".join(f"{words[0]}_" for words in takewhile(lambda w: len({*w}) == 1, columns))
    people, originals = {}, dict[str, str]()
    for name, receipt in receipts.items():
        stem = name.partition("_attempt_")[0]
        person = re.search(r"^Name: *(.*) \((.+)\)\s*$", receipt, re.MULTILINE)
        if person and stem.endswith(f"_{person[2]}"):
            people[stem], assignment = (person[2], person[1]), stem.removesuffix(person[2])
        pairs = re.findall(r"^\tOriginal filename: *(.+?)\s+Filename: *(.+?)\s*$", receipt, re.M)
        originals |= {stored: original for original, stored in pairs if stored.startswith(stem)}

    entries = {}
    for found in matches:
        student, name = people.get(found[1], (found[1].removeprefix(assignment), ""))
        try:
            submitted = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            submitted = None
        file = found[3] and originals.get(found[0], found[3]).replace("/", "_")
        entries[found[0]] = Entry(student, name, file, found[2], submitted)
    return entries
