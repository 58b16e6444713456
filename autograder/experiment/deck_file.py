"""Reads any deck file into the course layout, the only one that a student's reader must know."""

import runpy
from pathlib import Path

from autograder.checks.words import RANK_LABELS, SUIT_NAMES
from autograder.errors import UsageError
from autograder.resources import OUR_MODULES


def in_course_layout(path: Path) -> list[str]:
    notation = runpy.run_path(str(OUR_MODULES / "notation.py"))
    cards, where = [], ""
    try:
        for number, text in notation["card_entries"](path):
            where = f"{path}, line {number}: "
            rank, suit = notation["parse_card"](text)
            cards.append(SUIT_NAMES[suit][0] + RANK_LABELS[rank - 1])
    except ValueError as error:
        raise UsageError(f"{where}{error}.") from None
    if not cards:
        raise UsageError(f"{path} holds no cards.")
    return cards
