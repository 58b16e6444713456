"""Fields that are read but never set. The fault is where they should have been set."""

import ast
import re
from functools import lru_cache

from autograder.common import syntax
from autograder.source.edits.names import closest
from autograder.source.facts import members_of_classes
from autograder.source.faults.fault import Fault, Reading
from autograder.source.faults.names import fields_read

_SETS_FIELDS_BY_NAME = re.compile(r"setattr|__dict__|__getattr|vars\(|dataclass|NamedTuple")


def field_faults(readings: list[Reading], known: list[Fault]) -> list[Fault]:
    """`known` are the faults found so far, of which one may be why a field is not set."""
    explained = {each.details.get("field") for each in known if each.kind != "needs-self"}
    found = []
    for reading in readings:
        if (members := _members(reading)) is None:
            continue
        for node in reading.nodes:
            match node:
                case ast.Attribute(ast.Name("self"), name) if name not in members:
                    if name not in explained:
                        found.append(_never_set(reading, node, members))
    return found


def _members(reading: Reading) -> set[str] | None:
    """All that its object may have. None if that cannot be told from the code."""
    program, owner = reading.program, reading.owner
    if owner is None or _SETS_FIELDS_BY_NAME.search(program.sources[reading.module]):
        return None
    classes, members = members_of_classes(program), set(dir(object))
    for base in map(ast.unparse, owner.bases):
        if base not in classes:
            return None
        members.update(name for each in classes.values() for name in each)
    members.update(name for name, kind in classes[owner.name].items() if kind != "field")
    for module in (reading.module, *program.modules_used_by(reading.module)):
        members.update(_attributes_set(program.sources.get(module, "")))
    return members


@lru_cache(maxsize=48)
def _attributes_set(source: str) -> set[str]:
    """On any object. `a.b += 1` needs a value that is already there."""
    nodes = [node for top in syntax.body_of(source) for node in ast.walk(top)]
    added_to = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    attributes = (n for n in nodes if isinstance(n, ast.Attribute) and n not in added_to)
    return {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}


def _never_set(reading: Reading, node: ast.Attribute, members: set[str]) -> Fault:
    assert reading.owner
    name, parent = node.attr, reading.parents[node]
    if isinstance(parent, ast.Call) and parent.func is node:
        return reading.fault("unknown-method", node.lineno, name=name, owner=reading.owner.name)
    used = {
        n.attr
        for n in ast.walk(reading.owner)
        if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load)
    }
    if twins := closest(name, sorted(members & used & fields_read(reading.owner))):
        return reading.fault("misspelt-field", node.lineno, name=name, other=twins[0])
    if reading.owner.bases:  # What it inherits may do the job, with no new field.
        base = ast.unparse(reading.owner.bases[0])
        return reading.fault("not-inherited", node.lineno, name=name, base=base)
    line = where_to_set(reading.owner, name) or node.lineno
    return reading.fault("field-never-set", line, node.lineno, field=name, at=node.lineno)


def where_to_set(owner: ast.ClassDef, field: str) -> int | None:
    """In __init__: a line that sets a field which nothing uses, or else the `def`."""
    methods = (node for node in owner.body if isinstance(node, ast.FunctionDef))
    constructor = next((each for each in methods if each.name.strip("_").lower() == "init"), None)
    if constructor is None:
        return None
    attributes = [node for node in ast.walk(owner) if isinstance(node, ast.Attribute)]
    used = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
    spare = {
        node.attr: node.lineno
        for node in ast.walk(constructor)
        if isinstance(node, ast.Attribute) and node.attr not in used
    }
    likeliest = [*closest(field, spare), *spare]
    return (
        spare[likeliest[0]] if likeliest and constructor.name == "__init__" else constructor.lineno
    )
