"""Names that do not exist, and variables that are made for nothing. pyflakes finds both."""

import ast

from autograder.common import syntax
from autograder.source.edits.names import closest
from autograder.source.facts import members_of_classes
from autograder.source.faults.fault import Fault, Reading
from autograder.source.program import Program


def pyflakes_reports(source: str) -> list[tuple[str, int, str]]:
    """Those that are about a name: the kind of each, its line, and that name."""
    from pyflakes import checker  # A verdict on work that passes never needs it.

    tree = syntax.parse_anew(source)  # pyflakes writes on the tree.
    assert isinstance(tree, ast.Module)
    reports = checker.Checker(tree, withDoctest=False).messages
    named = (each for each in reports if each.message_args and isinstance(each.message_args, tuple))
    return [(type(each).__name__, each.lineno, str(each.message_args[0])) for each in named]


def name_faults(program: Program, module: str, readings: list[Reading]) -> list[Fault]:
    reports, found = pyflakes_reports(program.sources[module]), []
    for reading in readings:
        lines = range(reading.function.body[0].lineno, (reading.function.end_lineno or 0) + 1)
        unknown, unused = [], {}
        for kind, line, name in reports:
            if line in lines and kind in ("UndefinedName", "UndefinedLocal"):
                unknown.append((name, line))
            elif line in lines and kind == "UnusedVariable":
                unused[name] = line
        for name, line in dict.fromkeys(unknown):
            if not _is_only_a_hint(reading, name):
                found.append(_unknown(reading, name, line, unused))
        found += _meant_for_fields(reading)
    return found


def _is_only_a_hint(reading: Reading, name: str) -> bool:
    """A type hint is never run."""
    hints = [node.annotation for node in reading.statements if isinstance(node, ast.AnnAssign)]
    inside = {inner for hint in hints for inner in ast.walk(hint)}
    return name not in reading.variables and inside.issuperset(reading.reads.get(name, ()))


def _unknown(reading: Reading, name: str, line: int, unused: dict[str, int]) -> Fault:
    if field := _field_called(reading, name):
        return reading.fault("needs-self", line, name=name, field=field)
    if name in _variables_of_the_constructor(reading):
        return reading.fault("only-in-init", line, name=name)
    if twins := closest(name, unused):
        other = twins[0]
        return reading.fault("two-spellings", unused[other], line, name=name, other=other, at=line)
    if name in reading.variables and not _is_made_above(reading, name, line):
        return reading.fault("read-too-early", line, name=name)
    return reading.fault("unknown-name", line, name=name)


def _variables_of_the_constructor(reading: Reading) -> set[str]:
    found = set()
    for method in reading.owner.body if reading.owner else ():
        if (
            isinstance(method, ast.FunctionDef)
            and method.name == "__init__" != reading.function.name
        ):
            found = Reading(reading.program, reading.module, reading.owner, method).variables
    return found


def _is_made_above(reading: Reading, name: str, line: int) -> bool:
    """Then it is another function's, or a comprehension's."""
    names = (node for node in reading.nodes if isinstance(node, ast.Name) and node.id == name)
    return any(isinstance(node.ctx, ast.Store) and node.lineno < line for node in names)


def _field_called(reading: Reading, name: str) -> str:
    """The member of the method's own object that has this name, perhaps after underscores."""
    if reading.owner is None or "self" not in (each.arg for each in reading.function.args.args):
        return ""
    classes = members_of_classes(reading.program)
    known = {*classes[reading.owner.name]}
    for base in reading.owner.bases:
        known.update(classes.get(syntax.text_of(base), ()))
    known.update(fields_read(reading.owner))
    spellings = (name, f"_{name}", f"__{name}")
    return next((each for each in spellings if each in known and not each.isupper()), "")


def fields_read(owner: ast.ClassDef) -> set[str]:
    attributes = (node for node in ast.walk(owner) if isinstance(node, ast.Attribute))
    return {node.attr for node in attributes if getattr(node.value, "id", "") == "self"}


def _meant_for_fields(reading: Reading) -> list[Fault]:
    """A local variable that nothing reads afterwards, and that has the name of a field."""
    found = []
    is_in_a_loop = {
        inner
        for loop in reading.statements
        if isinstance(loop, ast.For | ast.While)
        for inner in syntax.all_statements(loop.body)
    }
    for node in reading.statements if reading.owner else ():
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                reads = reading.reads.get(name, [])
                if node not in is_in_a_loop:
                    reads = [each for each in reads if each.lineno > (node.end_lineno or 0)]
                if (
                    not reads
                    and reading.function.name == "__init__"
                    and not _field_called(reading, name)
                ):
                    found.append(reading.fault("local-in-init", node.lineno, name=name))
                elif not reads and (field := _field_called(reading, name)):
                    found.append(
                        reading.fault("local-for-field", node.lineno, name=name, field=field)
                    )
    return found
