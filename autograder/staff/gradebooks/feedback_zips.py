"""The feedback pages, zipped under the names by which Moodle and Canvas hand them back."""

import html
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.common.archives import zipped
from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Person
from autograder.staff.reports.summary import who


def _page(folder: Path, result: Result) -> bytes:
    return (folder / "feedback" / f"{result['page']}.html").read_bytes()


def for_moodle(folder: Path, placed: Sequence[tuple[Result, Person]]) -> bytes:
    files = {}
    for result, person in placed:
        # Moodle splits these names at underscores, and skips those that start . or ~
        name = re.sub(r"[_/\\\x00-\x1f]", " ", person.name).lstrip(".~ ") or "Participant"
        path = f"{name}_{person.ids['identifier']}_assignsubmission_file_/feedback.html"
        files[path] = _page(folder, result)
    return zipped(files)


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


def for_canvas(folder: Path, placed: Sequence[tuple[Result, Person]]) -> tuple[bytes, list[str]]:
    """The zip, and who is not reached by it."""
    files, left_out = {}, []
    for result, person in placed:
        # The user's id, then the attachment's. Text that was typed into Canvas has no second.
        own = re.compile(rf"_{re.escape(person.ids['id'])}_\d+_")
        names = [name for name in result.get("attachments", ()) if own.search(name)]
        usable = [(name, kind) for kind in _KINDS for name in names if name.lower().endswith(kind)]
        for name, kind in usable[:1]:
            files[name] = _KINDS[kind](_page(folder, result))
        left_out += [who(result)] * (not usable)
    return zipped(files), left_out
