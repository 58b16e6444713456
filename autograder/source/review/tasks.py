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


def functions_served(name: str, readings: Sequence[Reading]) -> list[str]:
    """The function itself if it is the starter's. For a helper, those that lead to it."""
    docstrings, names = docstrings_of(readings[0].program, readings[0].module), [name]
    for each in names:
        if each not in docstrings:
            callers = (reading.function.name for reading in readings if each in reading.names_used)
            names += [caller for caller in callers if caller not in names]
    return [each for each in names if each in docstrings]


def tasks_served(reading: Reading, readings: Sequence[Reading]) -> list[str]:
    docstrings = docstrings_of(reading.program, reading.module)
    return [docstrings[name] for name in functions_served(reading.function.name, readings)]
