"""Faults that are certain from the code alone. checking/faults.py adds those that a run shows."""

from autograder.common import syntax
from autograder.source import compiling
from autograder.source.edits.unreadable import syntax_edits
from autograder.source.facts import is_given
from autograder.source.faults.conditions import condition_faults
from autograder.source.faults.fault import Fault, Reading
from autograder.source.faults.fields import field_faults
from autograder.source.faults.flow import flow_faults
from autograder.source.faults.names import name_faults
from autograder.source.faults.values import value_faults
from autograder.source.program import Program

__all__ = ["Fault", "faults_in"]

_MOST_SYNTAX_ERRORS = 20


def faults_in(program: Program, module: str) -> list[Fault]:
    if program.syntax_error(module):
        return _syntax_errors(program, module)
    body = syntax.body_of(program.sources[module])
    if any(map(syntax.is_too_deep, body)):
        return []
    lines = program.sources[module].split("\n")
    readings = []
    for owner, function in syntax.functions_of(body):
        code = (n for n in syntax.all_statements(function.body) if not syntax.is_docstring(n))
        if not all(is_given(program, module, function.name, lines[n.lineno - 1]) for n in code):
            readings.append(Reading(program, module, owner, function))
    found = name_faults(program, module, readings)
    for reading in readings:
        for look in (value_faults, condition_faults, flow_faults):
            found += look(reading)
    return found + field_faults(readings, found)


def _syntax_errors(program: Program, module: str) -> list[Fault]:
    """Python stops at the first. The next is seen only if it is plain how to mend that one."""
    found, source = list[Fault](), program.sources[module]
    path = program.course.path_of(module)
    error = compiling.compile_module(path, source)
    while isinstance(error, SyntaxError) and error.lineno and len(found) < _MOST_SYNTAX_ERRORS:
        line = error.lineno
        found.append(Fault("syntax-error", (module, line), {"error": error.msg}, line))
        usual = (e for e in syntax_edits(source, error) if e.weight >= 4 and e.lines)
        for mended in dict.fromkeys(edit.applied(source) for edit in usual):
            error = compiling.compile_module(path, mended)
            if not isinstance(error, SyntaxError) or (
                (error.lineno or 0) > line and not isinstance(error, IndentationError)
            ):
                source = mended
                break
        else:
            break
    return found
