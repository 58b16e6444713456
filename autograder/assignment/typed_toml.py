"""Reads a TOML file into dataclasses. Each mistake is reported with its line."""

import math
import re
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args, get_origin

from autograder.common.errors import UsageError, suggestion
from autograder.common.text_files import parse_toml, read_text

_KINDS = {
    str: "text, in quotes",
    int: "a whole number",
    float: "a number, 0 or more",
    bool: "true or false, without quotes",
}
_Section = TypeVar("_Section")


class TypedToml:
    """A key's path is a list such as ["part", 2, "points"]."""

    def __init__(self, path: Path) -> None:
        text = read_text(path.read_bytes())
        self.path, self._lines = path, text.split("\n")
        try:
            self.table = parse_toml(text)
        except ValueError as error:
            raise UsageError(f"{path}: {error}") from None

    def refuse(self, key: list[Any], problem: str) -> NoReturn:
        raise UsageError(f"{self.path}, line {self._line_of(key)}: {problem}")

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
                how = '["one", "two"]' if get_args(kind)[0] in _KINDS else f"[[{_name(key)}]]"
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


def _required(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if each.default is each.default_factory]


def _name(key: list[Any]) -> str:
    return ".".join(step for step in key if isinstance(step, str))
