"""Faults that are certain from the code alone. checking/faults.py adds those that a run shows."""

from autograder.source import compiling
from autograder.source.edits.unreadable import syntax_edits
from autograder.source.faults.conditions import condition_faults
from autograder.source.faults.fault import Fault, written_functions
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
    readings = written_functions(program, module)
    if not readings:
        return []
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
