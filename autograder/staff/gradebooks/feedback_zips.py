"""The feedback pages, zipped under the names by which Moodle and Canvas hand them back."""

import html
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.common.archives import zipped
from autograder.staff.gradebooks.matching import has_group_in_front
from autograder.staff.gradebooks.placing import Place, is_groups_own
from autograder.staff.marks.results import FinalResult

Entered = Sequence[tuple[FinalResult, Place]]


def _page(folder: Path, result: FinalResult) -> bytes:
    return (folder / "feedback" / f"{result['page']}.html").read_bytes()


def for_moodle(folder: Path, entered: Entered) -> tuple[bytes, list[str]]:
    """The zip, and who is not reached by it.

    With team submissions Moodle reads each number as a group's id, so a participant's number would
    send the page to another group.
    """
    has_teams = any(
        place.person.group
        or is_groups_own(result, place.person)
        or has_group_in_front(result["name"], place.person)
        for result, place in entered
    )
    files, left_out = {}, []
    for result, (_, person, label) in entered:
        if not has_teams:
            name, number = person.name, person.ids["identifier"]
        elif is_groups_own(result, person) and result["student"].isdecimal():
            name, number = result["name"], result["student"]
        else:
            left_out.append(label)
            continue
        # Moodle splits these names at underscores, and skips those that start . or ~
        name = re.sub(r"[_/\\\x00-\x1f]", " ", name).lstrip(".~ ") or "Participant"
        files[f"{name}_{number}_assignsubmission_file_/feedback.html"] = _page(folder, result)
    return zipped(files), left_out


def _as_text(page: bytes) -> str:
    body = re.sub(r"</(h\d|p|pre|li|tr|div|summary)>", "\n", page.decode().partition("<body>")[2])
    text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</td>|<span", r" \g<0>", body)))
    return "\n".join(line.rstrip() for line in text.splitlines() if line.strip()) + "\n"


def _as_notebook(page: bytes) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": _as_text(page)}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    ).encode()


# Canvas shows a returned file under its attachment's name, so it must be that kind of file.
_KINDS: dict[str, Callable[[bytes], bytes]] = {
    ".zip": lambda page: zipped({"feedback.html": page}),
    ".html": lambda page: page,
    ".txt": lambda page: _as_text(page).encode(),
    ".md": lambda page: re.sub("(?m)^(?=.)", "    ", _as_text(page)).encode(),
    ".ipynb": _as_notebook,
    ".py": lambda page: re.sub("(?m)^(?=.)", "# ", _as_text(page)).encode(),
}


def for_canvas(folder: Path, entered: Entered) -> tuple[bytes, list[str]]:
    """The zip, and who is not reached by it."""
    files, left_out = {}, []
    for result, (_, person, label) in entered:
        # The user's id, then the attachment's. Text that was typed into Canvas has no second.
        own = re.compile(rf"_{re.escape(person.ids['id'])}_\d+_")
        names = [name for name in result["attachments"] if own.search(name)]
        usable = [(name, kind) for kind in _KINDS for name in names if name.lower().endswith(kind)]
        if usable:
            name, kind = usable[0]
            files[name] = _KINDS[kind](_page(folder, result))
        else:
            left_out.append(label)
    return zipped(files), left_out
