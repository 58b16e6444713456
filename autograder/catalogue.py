"""The hints, the named mistakes and the public cases, as stored beside the checks."""

import json
from functools import cache
from typing import Any

from autograder.resources import PACKAGE
from autograder.textfile import read_toml

CHECKS = PACKAGE / "checks"
TABLES = CHECKS / "tables"


def hints(part: str) -> list[str]:
    return list(read_toml(CHECKS / f"{part}.toml")["hints"])


@cache
def mistakes() -> dict[str, str]:
    """Each mistake's name, and the advice that goes with it."""
    tables = (read_toml(path)["mistakes"] for path in sorted(CHECKS.glob("*.toml")))
    return {name: advice for table in tables for name, advice in table.items()}


@cache
def public_cases(part: str) -> dict[str, Any]:
    return dict(json.loads((TABLES / f"{part}.json").read_bytes()))
