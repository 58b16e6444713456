"""The hints, the named mistakes and the public cases, as stored beside the checks."""

import json
from functools import cache
from string import Template
from typing import Any

from autograder.assignment.resources import PACKAGE
from autograder.common.text_files import read_toml

CHECKS = PACKAGE / "checks"
TABLES = CHECKS / "tables"
Tables = dict[str, Any]  # One part's tables of cases, by name, as JSON.


def hints(part: str) -> list[str]:
    return [filled_in(hint) for hint in read_toml(CHECKS / f"{part}.toml").get("hints", [])]


def check_hints(check: str) -> list[str]:
    """For one check, by its id. A key of [check_hints] may name several."""
    part, _, name = check.partition(".")
    table = read_toml(CHECKS / f"{part}.toml").get("check_hints", {})
    return [filled_in(hint) for key in table if name in key.split() for hint in table[key]]


@cache
def sections(part: str) -> dict[str, str]:
    """For a mistake or a Python error in this part, the heading of the section that teaches it."""
    paths = (CHECKS / f"{name}.toml" for name in ("python", "shuffles", part))
    tables = (read_toml(path).get("taught_in", {}) for path in paths if path.is_file())
    return {name: heading for t in tables for heading, names in t.items() for name in names.split()}


@cache
def mistakes() -> dict[str, str]:
    """Each mistake's name, and the advice that goes with it."""
    tables = (read_toml(path).get("mistakes", {}) for path in sorted(CHECKS.glob("*.toml")))
    return {name: filled_in(advice) for table in tables for name, advice in table.items()}


@cache
def public_cases(part: str) -> Tables:
    return dict(json.loads((TABLES / f"{part}.json").read_bytes()))


def constant(name: str) -> int:
    """A constant of the solutions, as it was when the tables were built."""
    return int(public_cases("constants")[name])


def filled_in(text: str) -> str:
    """With $TARGET_SCORE and the like replaced by their values."""
    return Template(text).safe_substitute(public_cases("constants"))
