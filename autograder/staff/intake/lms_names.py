"""Reads who handed in what, and when, from the names in an LMS's bulk download."""

import html
import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from autograder.common.text_files import read_text
from autograder.staff.intake.times import looks_like_a_time, read_time


class Entry(NamedTuple):
    """One top-level file or folder of the download."""

    student: str
    name: str
    file: str | None  # Its name within the hand-in: empty for a folder, None for a receipt.
    attempt: str = ""
    submitted: datetime | None = None
    marked_late: bool = False
    ids: tuple[str, ...] = ()  # Others by which a gradebook may know this student.
    typed: str = ""  # What was typed into the LMS's own text boxes.
    serial: int | None = None  # Canvas's number for the file.


Read = Callable[[str], bytes]
Entries = dict[str, Entry]

_CANVAS = re.compile(r"([^\s.]*?)_(?:(LATE|late)_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_OUR_NOTEBOOK = re.compile("(lab|experiment).*ipynb")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(\d+)_(.+)")
_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_[^_]+_?(.*)")
_BLACKBOARD = re.compile(r"(.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")  # _attempt_
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ ?- (.+)")


def recognise(names: list[str], read: Read) -> tuple[str, Entries]:
    """The LMS whose pattern most of these names follow, and what it says of each that does."""
    canvas = _canvas(names)
    found = {
        "folder": {},
        "moodle": _moodle(names),
        "blackboard": _blackboard(names, read),
        "brightspace": _brightspace(names),
        "canvas": canvas if _is_really_canvas(canvas, len(names)) else {},
    }
    return max(found.items(), key=lambda item: len(item[1]))


def _is_really_canvas(entries: Entries, total: int) -> bool:
    """Its pattern is so plain that cs_101_2027_ada.zip fits it, and would merge a class.
    A few odd files change nothing, so each sign need only hold for most of them."""
    people = {(entry.student, entry.name) for entry in entries.values()}
    found = filter(None, map(_CANVAS.fullmatch, entries))
    attachments = {(each[4], each[3]) for each in found if each[4]}
    files = [entry.file or "" for entry in entries.values()]
    bundles = [f for f in files if f.endswith((".zip", ".ipynb")) and not _OUR_NOTEBOOK.match(f)]
    return (
        2 * len(entries) >= total > 0
        and 2 * len(dict(people)) > len(people)  # An id has one name.
        and 2 * len(dict(attachments)) >= len(attachments) + bool(attachments)  # And its own files.
        and 2 * sum("." in file for file in files) >= len(files)  # It has no folders.
        and (len(people) > 1 or len(bundles) < 2)
    )


def _canvas(names: list[str]) -> Entries:
    entries = {}
    for name in names:
        if found := _CANVAS_ANONYMOUS.fullmatch(name):
            is_late, serial = bool(found[1]), int(found[3])
            entries[name] = Entry(found[2], "", found[4], marked_late=is_late, serial=serial)
        elif found := _CANVAS.fullmatch(name):
            entry = Entry(found[3], found[1], found[5] or found[6], marked_late=bool(found[2]))
            entries[name] = entry._replace(serial=int(found[4]) if found[4] else None)
    return entries


def _moodle(names: list[str]) -> Entries:
    matches = filter(None, map(_MOODLE.fullmatch, names))
    return {found[0]: Entry(found[2], found[1], found[3]) for found in matches}


def _brightspace(names: list[str]) -> Entries:
    """Id - name - perhaps a username or number - time - perhaps a file."""
    entries = {}
    for found in filter(None, map(_BRIGHTSPACE.fullmatch, names)):
        fields = re.split(r" ?- ", found[2])
        at = next((n for n, text in enumerate(fields) if n and looks_like_a_time(text)), 0)
        if at:
            time, file = fields[at], " - ".join(fields[at + 1 :])
            words = [text for text in fields[:at] if len(text.split()) > 1] or fields[:1]
            ids = tuple(text for text in fields[:at] if text != words[0])
            entries[found[0]] = Entry(found[1], words[0], file, time, read_time(time), ids=ids)
    return entries


def _blackboard(names: list[str], read: Read) -> Entries:
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    receipts = {found[0]: read_text(read(found[0])) for found in matches if found[3] is None}
    # Both the assignment and the username may hold underscores, so ask a receipt where one ends.
    columns = zip(*(found[1].split("_")[:-1] for found in matches), strict=False)
    assignment = "".join(f"{words[0]}_" for words in takewhile(lambda w: len({*w}) == 1, columns))
    people, originals = {}, dict[str, str]()
    for name, receipt in receipts.items():
        # Its labels are translated, but its layout is always the same.
        stem = next(found[1] for found in matches if found[0] == name)
        person = re.match(
            r"\s*[^:\uff1a\n]+[:\uff1a] *(.*?) *[(\uff08]([^(\uff08]+?)[)\uff09] *(\n|$)", receipt
        )
        if person and stem.endswith(f"_{person[2]}"):
            people[stem], assignment = (person[2], person[1]), stem.removesuffix(person[2])
        files = re.findall(r"^\t[^:\uff1a\n]+[:\uff1a] *(.+?) *$", receipt, re.MULTILINE)
        pairs = pairwise(files)
        originals |= {stored: original for original, stored in pairs if stored.startswith(stem)}

    entries, typed = {}, _typed_text(receipts)
    for found in matches:
        student, name = people.get(found[1], (found[1].removeprefix(assignment), ""))
        try:
            submitted = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            submitted = None
        file = found[3] and originals.get(found[0], found[3]).replace("/", "_")
        entry = Entry(student, name, file, found[2], submitted)
        entries[found[0]] = entry._replace(typed=typed.get(found[0], ""))
    return entries


def _typed_text(receipts: dict[str, str]) -> dict[str, str]:
    """Below the details, a receipt has labelled blocks. An empty one holds a stock sentence."""
    block = re.compile(
        r"\n\n[^\n]{1,40}[:\uff1a]\n(?!\t)(.+?)\s*(?=\n\n[^\n]{1,40}[:\uff1a]\n|\Z)", re.S
    )
    blocks = {name: block.findall(receipt) for name, receipt in receipts.items()}
    counts = Counter(text for texts in blocks.values() for text in set(texts))
    stock = {text for text, count in counts.items() if count > max(len(blocks) / 2, 1)}
    stock |= {text for text in counts if re.match("There (is|are) no student ", text)}
    own = {name: "\n\n".join(t for t in texts if t not in stock) for name, texts in blocks.items()}
    return {
        name: html.unescape(re.sub(r"</?\w[^<>]*>", "\n", text)).strip()
        for name, text in own.items()
    }
