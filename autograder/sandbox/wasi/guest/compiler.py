"""Compiles for the guest's own Python. The instance that does this never runs student code."""

import marshal
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from autograder.source import compiling


def compile_request(kind: str, *details: Any) -> bytes:
    if kind == "module":
        return marshal.dumps(compiling.compile_for_a_worker(*details))
    if kind == "helpers":
        return marshal.dumps(_whole_file(*details))
    return marshal.dumps(tuple(_function(*each) for each in details))


@lru_cache(maxsize=64)
def _whole_file(source: bytes) -> CodeType:
    return compile(source, "<check>", "exec", dont_inherit=True)


def _function(source: bytes, name: str, line: int) -> CodeType:
    found = (code for code in _codes_in(_whole_file(source)) if code.co_name == name)
    return next(code for code in found if code.co_firstlineno == line)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from _codes_in(inner)
