"""Reads any deck file into the course layout, the only one that a student's reader must know."""

from pathlib import Path
from typing import Any

from autograder.plugin import UsageError, Work

from ..checks.support.cards import face_text


def in_course_layout(work: Work, path: Path) -> list[str]:
    if "notation" not in (given := work.program.course.given_modules()):
        raise UsageError("This needs the part reader, which this course does not have.")
    notation: dict[str, Any] = {"__name__": "notation"}
    exec(given["notation"], notation)  # Our own copy, and never the student's.
    cards, where = [], ""
    try:
        for number, text in notation["card_entries"](path):
            where = f"{path}, line {number}: "
            cards.append(face_text(*notation["parse_card"](text)))
    except ValueError as error:
        raise UsageError(f"{where}{error}.") from None
    if not cards:
        raise UsageError(f"{path} holds no cards.")
    return cards
