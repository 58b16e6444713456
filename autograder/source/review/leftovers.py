"""Code that does nothing, prints that were for debugging, and an `except` that hides too much."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from autograder.common import syntax
from autograder.source.faults.fault import Reading
from autograder.source.faults.flow import can_finish
from autograder.source.faults.names import pyflakes_reports
from autograder.source.queries import dotted_name, imported_names
from autograder.source.review.suggestion import Suggestion, is_own, suggest
from autograder.source.review.tasks import starter_of, tasks_served

_ASKS_FOR_OUTPUT = re.compile(r"(?i)print|show|display|output|report|tell|\bsays?\b")
_ALL_ERRORS = ("Exception", "BaseException")
_IS_A_SWITCH = re.compile(r"(?i)quiet|verbose|debug|silent|logg")


def hidden_errors(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for handler in (node for node in reading.nodes if isinstance(node, ast.ExceptHandler)):
            raises = [n for n in syntax.all_statements(handler.body) if isinstance(n, ast.Raise)]
            if any(node.exc is None for node in raises) or not is_own(reading, handler.lineno):
                continue
            if handler.type is None:
                yield suggest(reading, "bare-except", handler.lineno)
            elif not raises and (name := dotted_name(handler.type)) in _ALL_ERRORS:
                yield suggest(reading, "wide-except", handler.lineno, name=name)


def leftover_prints(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        prints = [
            node.lineno
            for node in reading.reads.get("print", ())
            if is_own(reading, node.lineno) and not _is_a_warning(reading, node)
        ]
        if not prints or any(map(_IS_A_SWITCH.search, reading.names_used)):
            continue
        tasks = tasks_served(reading, readings)
        # A sentence that names a function, such as show_table(), does not ask for a print.
        words = re.sub(r"[\w.]+\(", "", " ".join([reading.function.name, *tasks]))
        if tasks and all(tasks) and not _ASKS_FOR_OUTPUT.search(words):
            yield suggest(reading, "leftover-print", min(prints))


def _is_a_warning(reading: Reading, name: ast.Name) -> bool:
    """It is printed to another stream, or under an `except`."""
    options = [each.arg for each in getattr(reading.parents[name], "keywords", ())]
    return "file" in options or reading.is_inside(name, ast.ExceptHandler)


def dead_code(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for owner in (reading.function, *reading.statements):
            for block in syntax.blocks_of(owner):
                yield from _after_an_exit(reading, block)
        for node in reading.statements:
            if _has_no_effect(node) and is_own(reading, node.lineno):
                yield suggest(reading, "no-effect", node.lineno)


def _after_an_exit(reading: Reading, block: list[ast.stmt]) -> Iterator[Suggestion]:
    code = [node for node in block if not syntax.is_docstring(node)]
    for node, following in pairwise(code):
        if not can_finish([node]):
            # A `yield` that never runs still makes its function a generator.
            if not any(isinstance(each, ast.Yield) for each in ast.walk(following)):
                yield suggest(reading, "unreachable", following.lineno, at=node.lineno)
            return


def _has_no_effect(node: ast.stmt) -> bool:
    match node:
        case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(0)):
            return True
        case ast.Assign([ast.Name(name)], ast.Name(other)):
            return name == other
        case ast.Assign([target], ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(0))):
            return ast.unparse(target) == ast.unparse(left)
    return False


def unused(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    program, module = readings[0].program, readings[0].module
    starter = starter_of(program, module)
    if _may_have_stray_names(readings, starter):
        yield from _from_pyflakes(readings, starter)

    def mentions(name: str) -> int:
        pattern = re.compile(rf"\b{re.escape(name)}\b")
        return sum(len(pattern.findall(s)) for s in program.sources.values() if name in s)

    for reading in readings:
        name = reading.function.name
        is_called_by_python = name.endswith("__") or reading.function.decorator_list
        # A public method is there for its class's users, even if it has none yet.
        is_a_helper = name.startswith("_") or reading.owner is None
        if is_a_helper and not is_called_by_python and name not in starter and mentions(name) == 1:
            yield suggest(reading, "unused-function", reading.function.lineno)
        for node in reading.statements:
            match node:
                case ast.Assign([ast.Attribute(ast.Name("self"), field)]):
                    if field not in starter and mentions(field) == 1:
                        yield suggest(reading, "unused-field", node.lineno, name=field)


def _may_have_stray_names(readings: Sequence[Reading], starter: str) -> bool:
    """A quick look, since pyflakes takes as long as all the rest of a review."""
    source = readings[0].program.sources[readings[0].module]
    if any(line not in starter for line in re.findall(r"(?m)^\s*(?:from|import) .*", source)):
        return True
    known = {"self", *dir(builtins), *imported_names(source)}
    known.update(name for node in syntax.body_of(source) for name in syntax.bound_names(node))
    for reading in readings:
        unread = reading.variables - {"_", *reading.parameters, *reading.reads}
        if unread or reading.reads.keys() - reading.variables - known:
            return True
    return False


def _from_pyflakes(readings: Sequence[Reading], starter: str) -> Iterator[Suggestion]:
    program, module = readings[0].program, readings[0].module
    for kind, line, name in pyflakes_reports(program.sources[module]):
        inside = (r for r in readings if r.function.lineno < line <= (r.function.end_lineno or 0))
        reading = next(inside, None)
        if kind == "UnusedImport" and module in program.parts:
            name = name.split()[-1].rpartition(".")[2]
            if not re.search(rf"import .*\b{re.escape(name)}\b", starter):
                yield Suggestion("unused-import", (module, line), {"name": name})
        elif reading and kind == "UnusedVariable" and name in reading.variables:
            if not name.startswith("_"):
                yield suggest(reading, "unused-variable", line, name=name)
        elif reading and kind == "UndefinedName" and _is_run(reading, name):
            yield suggest(reading, "never-ran", line, name=name)


def _is_run(reading: Reading, name: str) -> bool:
    """It is no type hint, and is under no `try` that could catch the error."""
    has_hints_or_try = any(isinstance(n, ast.AnnAssign | ast.Try) for n in reading.statements)
    return name in reading.reads and name not in reading.variables and not has_hints_or_try
