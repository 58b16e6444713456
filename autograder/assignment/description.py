"""Reads and checks assignment.toml. docs/extending.md describes each key."""

import keyword
import math
import re
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args, get_origin

from autograder.assignment.parts import TESTS, WRITTEN
from autograder.common.errors import UsageError, suggestion
from autograder.common.text_files import parse_toml, read_text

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
_KINDS = {
    str: "text, in quotes",
    int: "a whole number",
    float: "a number, 0 or more",
    bool: "true or false, without quotes",
}
_Section = TypeVar("_Section")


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
    text = read_text(path.read_bytes())
    try:
        table = parse_toml(text)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    reader = _Reader(path, text.split("\n"))
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        reader.refuse(["format"], "this assignment needs a newer cardlab.")
    description = reader.section(Description, table, [])
    reader.check_names(description)
    return description


class _Reader:
    """A key's path is a list such as ["part", 2, "points"]."""

    def __init__(self, path: Path, lines: list[str]) -> None:
        self._path, self._lines = path, lines

    def refuse(self, key: list[Any], problem: str) -> NoReturn:
        raise UsageError(f"{self._path}, line {self._line_of(key)}: {problem}")

    def _line_of(self, key: list[Any]) -> int:
        """TOML's reader keeps no positions, so each name is looked for below the one before."""
        found, pattern = 0, ""
        for step in key:
            if isinstance(step, str):
                pattern = rf"(?i)\s*\[*\s*\"?{re.escape(step)}\"?\s*[\]=.]"
            matches = [n for n, line in enumerate(self._lines) if re.match(pattern, line)]
            matches = [number for number in matches if number >= found]
            place = step if isinstance(step, int) else 0
            if place < len(matches):
                found = matches[place]
        return found + 1

    def section(self, kind: type[_Section], table: Any, key: list[Any]) -> _Section:
        if not isinstance(table, dict):
            self.refuse(key, f"{_name(key)} must be a section.")
        kinds = {each.name: each.type for each in fields(kind)}  # type: ignore[arg-type]
        values = {}
        for name, value in table.items():
            if name.lower() not in kinds:
                self.refuse([*key, name], f"{name} is not a key here. {suggestion(name, kinds)}")
            values[name.lower()] = self._value(kinds[name.lower()], value, [*key, name])
        for name in _required(kind):
            if name not in values:
                missing = "a [[part]]" if name == "part" else f"the key {name}"
                self.refuse(key, f"{missing} is missing.")
        return kind(**values)

    def _value(self, kind: Any, value: Any, key: list[Any]) -> Any:
        if get_origin(kind) is list:
            if not isinstance(value, list):
                how = "[[part]]" if key == ["part"] else '["one", "two"]'
                self.refuse(key, f"{_name(key)} must be a list, written {how}.")
            return [self._value(get_args(kind)[0], v, [*key, n]) for n, v in enumerate(value)]
        if get_origin(kind) is dict:
            if not isinstance(value, dict):
                self.refuse(key, f"{_name(key)} must be a section.")
            return {n: self._value(get_args(kind)[1], v, [*key, n]) for n, v in value.items()}
        if kind not in _KINDS:
            return self.section(kind, value, key)
        if kind is float:
            fits = type(value) in (int, float) and 0 <= value < math.inf
        else:
            fits = type(value) is kind
        if not fits:
            self.refuse(key, f"{_name(key)} must be {_KINDS[kind]}, not {value!r}.")
        return value

    def check_names(self, description: Description) -> None:
        package = description.package
        if not _is_module_name(package) or package in {*sys.stdlib_module_names, *_OUR_FOLDERS}:
            advice = "Use small letters and _, and no name that Python or cardlab uses."
            self.refuse(["package"], f"{package!r} cannot be the package's name. {advice}")
        names = [part.name for part in description.part]
        if not names:
            self.refuse(["part"], "a [[part]] is missing.")
        for number, part in enumerate(description.part):
            key = ["part", number, "name"]
            is_ours = part.name in _OUR_PAGES or part.name.startswith(("test_", "_"))
            if not _is_module_name(part.name) or is_ours:
                advice = "Use small letters and _, and no name that cardlab uses."
                self.refuse(key, f"{part.name!r} cannot be a part's name. {advice}")
            if part.name in names[:number]:
                self.refuse(key, f"there are two parts called {part.name}.")
            self._check_needs(part.needs, names, ["part", number, "needs"])
        for number, part in enumerate(description.part):
            for need in part.needs:
                if need not in names[:number]:
                    self.refuse(["part", number, "needs"], _why_too_early(description, part, need))
        for name in ("questions", "experiment", "play"):
            self._check_needs(getattr(description, name).needs, names, [name, "needs"])
        for name in description.files:
            if Path(name).name != name or not (self._path.parent / name).is_file():
                self.refuse(["files"], f"there is no file {name} beside {FILE_NAME}.")

    def _check_needs(self, needs: list[str], names: list[str], key: list[Any]) -> None:
        for need in needs:
            if need not in names:
                self.refuse(key, f"there is no part {need!r}. {suggestion(need, names)}")


def _why_too_early(description: Description, part: PartEntry, need: str) -> str:
    needs = {each.name: each.needs for each in description.part}
    routes = [[part.name, need]]
    for route in routes:
        if route[-1] == part.name:
            return f"needs has a cycle: {' -> '.join(route)}."
        reached = {each[-1] for each in routes}
        routes += [[*route, name] for name in needs[route[-1]] if name not in reached]
    return f"{part.name} needs {need}, so move it below that part."


def _required(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if each.default is each.default_factory]


def _name(key: list[Any]) -> str:
    return ".".join(step for step in key if isinstance(step, str))


def _is_module_name(name: str) -> bool:
    return bool(re.fullmatch("[a-z][a-z0-9_]*", name)) and not keyword.iskeyword(name)
