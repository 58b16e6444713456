"""Code that does nothing, prints that were for debugging, and an `except` that hides too much."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from autograder.common import syntax
from autograder.source.faults.fault import Reading
from autograder.source.faults.flow import can_finish
from autograder.source.faults.names import pyflakes_reports
from autograder.source.queries import calls_on_line, dotted_name, imported_names
from autograder.source.review.suggestion import Suggestion, is_own, lines_of, suggest
from autograder.source.review.tasks import starter_of, tasks_served

_ASKS_FOR_OUTPUT = re.compile(r"(?i)print|show|display|output|report|tell|\bsays?\b")
_ALL_ERRORS = ("Exception", "BaseException")
_CHANGE_NOTHING = {"len", "range", "int", "str", "abs", "set", "dict"}
_IS_A_SWITCH = re.compile(r"(?i)quiet|verbose|debug|silent|logg")


def hidden_errors(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for handler in (node for node in reading.nodes if isinstance(node, ast.ExceptHandler)):
            raises = [n for n in syntax.all_statements(handler.body) if isinstance(n, ast.Raise)]
            again = (node.exc is None or dotted_name(node.exc) == handler.name for node in raises)
            if any(again) or not is_own(reading, handler.lineno):
                continue
            caught = map(dotted_name, getattr(handler.type, "elts", [handler.type]))
            if handler.type is None:
                yield suggest(reading, "bare-except", handler.lineno)
            elif wide := [name for name in caught if name in _ALL_ERRORS]:
                yield suggest(reading, "wide-except", handler.lineno, name=wide[0])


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
            dead = {line for _, lost in _cut_off(reading) for line in lines_of(*lost)}
            yield from (suggest(reading, "leftover-print", n) for n in prints if n not in dead)


def _is_a_warning(reading: Reading, name: ast.Name) -> bool:
    """It is printed to another stream, or under an `except`."""
    options = [each.arg for each in getattr(reading.parents[name], "keywords", ())]
    return "file" in options or reading.is_inside(name, ast.ExceptHandler)


def dead_code(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for node, lost in _cut_off(reading):
            # A `yield` that never runs still makes its function a generator.
            if not any(isinstance(each, ast.Yield) for each in ast.walk(lost[0])):
                yield suggest(
                    reading, "unreachable", lost[0].lineno, lines_of(*lost), **_exit_in(node)
                )
        for node in reading.statements:
            if _has_no_effect(node) and is_own(reading, node.lineno):
                yield suggest(reading, "no-effect", node.lineno)


def _cut_off(reading: Reading) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Each statement that always leaves its block, with those that stand after it."""
    for owner in (reading.function, *reading.statements):
        for block in syntax.blocks_of(owner):
            code = [node for node in block if not syntax.is_docstring(node)]
            exits = (at for at, node in enumerate(code[:-1]) if not can_finish([node]))
            if (at := next(exits, None)) is not None:
                yield code[at], code[at + 1 :]


def _exit_in(node: ast.stmt) -> dict[str, object]:
    word = type(node).__name__.lower()
    return {
        "exit": "every branch of the `if`" if word == "if" else f"the `{word}`",
        "at": node.lineno,
    }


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

    for reading in readings:
        name = reading.function.name
        is_called_by_python = name.endswith("__") or reading.function.decorator_list
        # A public method is there for its class's users, even if it has none yet.
        is_a_helper = (
            name.startswith("_") or reading.owner is None
        ) and f"def {name}(" not in starter
        if is_a_helper and not is_called_by_python and not _is_read(name, readings):
            yield suggest(reading, "unused-function", reading.function.lineno)
        for node in reading.statements:
            match node:
                case ast.Assign([ast.Attribute(ast.Name("self"), field)], value):
                    has_a_call = any(isinstance(each, ast.Call) for each in ast.walk(value))
                    if not has_a_call and field not in starter and not _is_read(field, readings):
                        yield suggest(reading, "unused-field", node.lineno, name=field)


def _is_read(name: str, readings: Sequence[Reading]) -> bool:
    """Anywhere in the program. A text that is just that name may be for getattr, so it counts."""
    near = (node for each in readings if name in each.names_used for node in each.nodes)
    sources = (source for source in readings[0].program.sources.values() if name in source)
    everywhere = (
        node for source in sources for top in syntax.body_of(source) for node in ast.walk(top)
    )
    for node in chain(near, everywhere):
        match node:
            case (
                ast.Name(found, ast.Load()) | ast.Attribute(_, found, ast.Load()) | ast.alias(found)
            ):
                if found == name:
                    return True
            case ast.Constant(str(found)) | ast.AugAssign(ast.Attribute(_, found)) if found == name:
                return True
            case ast.MatchClass(kwd_attrs=names) if name in names:
                return True
    return False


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
                calls = calls_on_line(program.sources[module], line) - _CHANGE_NOTHING
                yield suggest(
                    reading, "unused-result" if calls else "unused-variable", line, name=name
                )
        elif reading and kind == "UndefinedName" and _is_run(reading, name):
            yield suggest(reading, "never-ran", line, name=name)


def _is_run(reading: Reading, name: str) -> bool:
    """It is no type hint, and is under no `try` that could catch the error."""
    has_hints_or_try = any(isinstance(n, ast.AnnAssign | ast.Try) for n in reading.statements)
    return name in reading.reads and name not in reading.variables and not has_hints_or_try
