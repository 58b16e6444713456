"""Reads what the page sends. Anything that the page could not have sent is refused."""

from collections.abc import Mapping
from typing import Any, TypeVar

_Found = TypeVar("_Found")


class NotInClass(Exception):
    """The request is about something that this class lacks, or is not one of the page's."""


def need(condition: object) -> None:
    if not condition:
        raise NotInClass


def field(given: Any, name: str, kind: type = object) -> Any:
    need(isinstance(given, dict) and name in given and isinstance(given[name], kind))
    return given[name]


def entry(known: Mapping[str, _Found], name: Any) -> _Found:
    need(isinstance(name, str) and name in known)
    return known[name]


def whole_number(text: str) -> int:
    need(text.removeprefix("-").isdecimal() and len(text) < 10)
    return int(text)
