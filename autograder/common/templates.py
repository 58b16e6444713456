"""Jinja2, set up so that users' text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograder.common.escaping import counted, for_terminal


@cache
def environment(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=FileSystemBytecodeCache(),
    )
    templates.filters["counted"] = counted
    return templates


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:g}"
    return (
        for_terminal(value) if isinstance(value, str) and not isinstance(value, Markup) else value
    )
