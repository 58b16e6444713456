"""The hints and the named mistakes, from the .toml files beside an assignment's checks."""

import re
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.common.text_files import read_toml

Tables = dict[str, Any]  # One part's tables of cases, by name, as JSON.
_ANY_PYTHON = Path(__file__).with_name("python_mistakes.toml")


@cache
def _files(assignment: Assignment) -> dict[str, dict[str, Any]]:
    """By name, with our own first. A file that is named after no part is about them all."""
    found = {"": read_toml(_ANY_PYTHON)}
    for path in sorted(assignment.folder.glob("checks/*.toml")):
        try:
            found[path.stem] = read_toml(path)
        except ValueError as error:
            raise UsageError(f"{path}: {error}") from None
    return found


def hints(assignment: Assignment, part: str, code: str = "") -> list[str]:
    """`code` is what the student has written in the part."""
    return _fitting(assignment, _files(assignment).get(part, {}).get("hints", []), code)


def check_hints(assignment: Assignment, check: str, code: str = "") -> list[str]:
    """The hints for the check with this id. A key of [check_hints] may name several checks."""
    part, _, name = check.partition(".")
    table = _files(assignment).get(part, {}).get("check_hints", {})
    return _fitting(
        assignment, [h for key in table if name in key.split() for h in table[key]], code
    )


def ways(assignment: Assignment) -> dict[str, str]:
    """The ways in which students solve a part, each with a pattern for its lines."""
    files = _files(assignment).values()
    return {name: pattern for each in files for name, pattern in each.get("ways", {}).items()}


def fits(assignment: Assignment, code: str, only: str, unless: str) -> bool:
    used = {name for name, pattern in ways(assignment).items() if re.search(pattern, code)}
    return unless not in used and (not only or only in used)


def _fitting(assignment: Assignment, hints: list[Any], code: str) -> list[str]:
    """A hint may be a table, with a `text` for code that is written in one way and not another."""
    texts = []
    for hint in hints:
        if isinstance(hint, str):
            texts.append(hint)
        elif fits(assignment, code, hint.get("only", ""), hint.get("unless", "")):
            texts.append(hint["text"])
    return [filled_in(assignment, text) for text in texts]


def advice(assignment: Assignment, mistake: str, code: str = "") -> str:
    """Empty if it has none that fits this code."""
    return " ".join(_fitting(assignment, mistakes(assignment)[mistake], code))


@cache
def sections(assignment: Assignment, part: str) -> dict[str, str]:
    """For a mistake or a Python error in this part, the heading of the section that teaches it."""
    files, found = _files(assignment), {}
    for name in [*(name for name in files if name not in assignment.parts), part]:
        for heading, mistakes in files.get(name, {}).get("taught_in", {}).items():
            found.update(dict.fromkeys(mistakes.split(), heading))
    return found


@cache
def mistakes(assignment: Assignment) -> dict[str, list[Any]]:
    """Each mistake's name, and the pieces of its advice."""
    tables = (each.get("mistakes", {}) for each in _files(assignment).values())
    return {
        name: pieces if isinstance(pieces, list) else [pieces]
        for table in tables
        for name, pieces in table.items()
    }


def python_errors(assignment: Assignment) -> list[dict[str, str]]:
    """The assignment's own entries, in the form of wording/python_errors.toml."""
    return [entry for each in _files(assignment).values() for entry in each.get("errors", [])]


def filled_in(assignment: Assignment, text: str) -> str:
    """With each $CONSTANT replaced by its value."""
    return Template(text).safe_substitute(assignment.table("values")) if "$" in text else text
