"""Reads and checks assignment.toml. docs/extending.md describes each key."""

import keyword
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.assignment.parts import TESTS, WRITTEN
from autograder.assignment.typed_toml import TypedToml
from autograder.common.errors import UsageError, suggestion

FILE_NAME, FORMAT = "assignment.toml", 1
_OUR_FOLDERS = (
    "accepted", "activities", "autograder", "backups", "cases", "checks", "examples", "lesson",
    "lessons", "my_tests", "warmups",
)  # fmt: skip
_OUR_PAGES = (
    TESTS,
    WRITTEN,
    "start",
    "testing",
    "lab",
    "experiment",
    "questions",
    "phrases",
    "play",
)


@dataclass(frozen=True)
class PartEntry:
    name: str
    points: float
    needs: list[str] = field(default_factory=list)
    # For the search for a slip: what is easily left off the end of a value, and left out as a line.
    endings: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Needs:
    """Something that a course has only if it has all these parts."""

    needs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Play:
    title: str
    about: str
    start: str = "Start"
    round: str = "Round"  # What the terminal calls one.
    needs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Traces:
    setting_up: list[str] = field(default_factory=list)  # Starts of lines that a trace hides.
    keys: dict[str, str] = field(default_factory=dict)  # A pattern, and how to read such a value.
    afterwards: dict[str, str] = field(default_factory=dict)  # What to print after each function.


@dataclass(frozen=True)
class Search:
    alike: list[str] = field(default_factory=list)  # Names that are taken for one another.
    opposites: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Description:
    title: str
    package: str
    part: list[PartEntry]
    format: int = FORMAT
    about: str = "a program"  # As in "You will write the parts of a program".
    done: str = ""  # What a student has achieved, once every part passes.
    files: list[str] = field(default_factory=list)
    scratch_files: list[str] = field(default_factory=list)  # Those that its examples write.
    rules: dict[str, bool] = field(default_factory=dict)
    questions: Needs = field(default_factory=Needs)
    experiment: Needs = field(default_factory=Needs)
    play: Play = field(default_factory=lambda: Play("", ""))
    commands: dict[str, str] = field(default_factory=dict)
    traces: Traces = field(default_factory=Traces)
    search: Search = field(default_factory=Search)


def read_description(path: Path) -> Description:
    if not path.is_file():
        raise UsageError(f"{path.parent} is no assignment: it has no {FILE_NAME}.")
    reader = TypedToml(path)
    table = reader.table
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        reader.refuse(["format"], "this assignment needs a newer cardlab.")
    description = reader.section(Description, table, [])
    _check_names(reader, description)
    return description


def _check_names(reader: TypedToml, description: Description) -> None:
    package = description.package
    if not _is_module_name(package) or package in {*sys.stdlib_module_names, *_OUR_FOLDERS}:
        advice = "Use small letters and _, and no name that Python or cardlab uses."
        reader.refuse(["package"], f"{package!r} cannot be the package's name. {advice}")
    names = [part.name for part in description.part]
    if not names:
        reader.refuse(["part"], "a [[part]] is missing.")
    for number, part in enumerate(description.part):
        key = ["part", number, "name"]
        is_ours = part.name in _OUR_PAGES or part.name.startswith(("test_", "_"))
        if not _is_module_name(part.name) or is_ours:
            advice = "Use small letters and _, and no name that cardlab uses."
            reader.refuse(key, f"{part.name!r} cannot be a part's name. {advice}")
        if part.name in names[:number]:
            reader.refuse(key, f"there are two parts called {part.name}.")
        _check_needs(reader, part.needs, names, ["part", number, "needs"])
    for number, part in enumerate(description.part):
        for need in part.needs:
            if need not in names[:number]:
                reader.refuse(["part", number, "needs"], _why_too_early(description, part, need))
    for name in ("questions", "experiment", "play"):
        _check_needs(reader, getattr(description, name).needs, names, [name, "needs"])
    for name in description.files:
        if Path(name).name != name or not (reader.path.parent / name).is_file():
            reader.refuse(["files"], f"there is no file {name} beside {FILE_NAME}.")


def _check_needs(reader: TypedToml, needs: list[str], names: list[str], key: list[Any]) -> None:
    for need in needs:
        if need not in names:
            reader.refuse(key, f"there is no part {need!r}. {suggestion(need, names)}")


def _why_too_early(description: Description, part: PartEntry, need: str) -> str:
    needs = {each.name: each.needs for each in description.part}
    routes = [[part.name, need]]
    for route in routes:
        if route[-1] == part.name:
            return f"needs has a cycle: {' -> '.join(route)}."
        reached = {each[-1] for each in routes}
        routes += [[*route, name] for name in needs[route[-1]] if name not in reached]
    return f"{part.name} needs {need}, so move it below that part."


def _is_module_name(name: str) -> bool:
    return bool(re.fullmatch("[a-z][a-z0-9_]*", name)) and not keyword.iskeyword(name)
