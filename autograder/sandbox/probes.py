"""Probes: small functions that a check sends to the worker, to observe and not to judge."""

import dis
from collections.abc import Callable, Iterator
from functools import cached_property
from types import CodeType
from typing import Any, Generic, TypeVar

from autograder.common.errors import GraderFault

Seen = TypeVar("Seen", covariant=True)


class Probe(Generic[Seen]):
    """Use as the decorator `@probe`. Only its code travels, so it may name nothing but its
    arguments, built-ins, its own imports from the standard library, and other probes."""

    def __init__(self, function: Callable[..., Seen]) -> None:
        self._function = function

    def __call__(self, *arguments: object) -> Seen:
        """Only another probe can call a probe, and that happens in the worker."""
        raise GraderFault(f"{self._function.__name__} is a probe: pass it to student.run()")

    @cached_property
    def functions(self) -> tuple[CodeType, ...]:
        """The code of the probes that this one calls, and then its own."""
        function, helpers = self._function, list[CodeType]()
        if function.__closure__ or function.__defaults__:
            raise GraderFault(f"the probe {function.__name__} has default or enclosing values")
        for name in _outside_names(function.__code__, function.__globals__):
            helper = function.__globals__[name]
            if not isinstance(helper, Probe):
                raise GraderFault(f"the probe {function.__name__} uses the outside name {name}")
            helpers += helper.functions if helper is not self else ()
        return (*helpers, function.__code__)

    @cached_property
    def code(self) -> tuple[CodeType, ...]:
        """The same, as it is sent to a worker."""
        return tuple(with_file_name(each, "<check>") for each in self.functions)


def _outside_names(code: CodeType, namespace: dict[str, Any]) -> Iterator[str]:
    suspects = (namespace.keys() & code.co_names) - {"Any"}
    if suspects:  # They may be only attribute names, which takes a slower look to tell.
        loaded = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
        yield from sorted(suspects & loaded)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _outside_names(constant, namespace)


def with_file_name(code: CodeType, name: str) -> CodeType:
    """Code that goes to a worker names no path of this machine."""
    inner = (with_file_name(c, name) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=name, co_consts=tuple(inner))
