"""Reads any deck file into the course layout, the only one that a student's reader must know."""

import runpy
from pathlib import Path

from autograder.assignment.cards import face_text
from autograder.assignment.resources import OUR_MODULES
from autograder.common.errors import UsageError


def in_course_layout(path: Path) -> list[str]:
    notation = runpy.run_path(str(OUR_MODULES / "notation.py"))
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
