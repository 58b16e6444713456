"""What a function was asked to do, as its starter's docstring says."""

import ast
from collections.abc import Sequence

from autograder.common import syntax
from autograder.source.faults.fault import Reading
from autograder.source.program import Program


def starter_of(program: Program, module: str) -> str:
    """The module as it was handed out. Empty for one that the student made."""
    if module in program.course.points:
        return program.course.starter(module)
    return "" if program.is_students(module) else program.sources.get(module, "")


def docstrings_of(program: Program, module: str) -> dict[str, str]:
    functions = syntax.functions_of(syntax.body_of(starter_of(program, module)))
    return {function.name: ast.get_docstring(function) or "" for _, function in functions}


def tasks_served(reading: Reading, readings: Sequence[Reading]) -> list[str]:
    """The docstring of this function. For a helper, those of the functions that lead to it."""
    docstrings, names = docstrings_of(reading.program, reading.module), [reading.function.name]
    for name in names:
        if name not in docstrings:
            callers = (each.function.name for each in readings if name in each.names_used)
            names += [caller for caller in callers if caller not in names]
    return [docstrings[name] for name in names if name in docstrings]
