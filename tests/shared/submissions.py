"""Invented classes to measure with."""

import re
from pathlib import Path

from autograder.staff.authoring.markers import STUB, solved
from autograder.staff.release.kit import write_files

from .default_lab import PARTS, our_module, starter

_OWN_NAMES = re.compile(r"\b(_rank|_suit|_top|_size|has_ace|picked|stack1|stack2|shoe|_draw)\b")


def correct_modules(number: int) -> dict[str, str]:
    """The solutions with this student's own names, so that no module is like another's."""
    return {
        part: _OWN_NAMES.sub(rf"\1_{number}", solved(our_module(part))) + f"\n_STUDENT = {number}\n"
        for part in PARTS
    }


def hanging_modules() -> dict[str, str]:
    """Every TODO is an endless loop."""
    return {
        part: starter(part).replace(STUB.splitlines()[-1], "while True: pass") for part in PARTS
    }


def write_student(folder: Path, modules: dict[str, str]) -> None:
    write_files(folder, {f"blackjack/{name}.py": text.encode() for name, text in modules.items()})


def write_class(folder: Path, size: int) -> Path:
    for number in range(size):
        write_student(folder / f"student{number}", correct_modules(number))
    return folder
