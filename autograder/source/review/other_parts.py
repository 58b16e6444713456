"""A part that reaches into an earlier one, or that does its work again."""

import ast
import re
from collections.abc import Iterator, Sequence

from autograder.common import syntax
from autograder.source.facts import members_of_classes
from autograder.source.faults.fault import Reading, shown, written_functions
from autograder.source.program import Program
from autograder.source.queries import called_name
from autograder.source.review.suggestion import Suggestion, is_own, lines_of, suggest
from autograder.source.review.tasks import starter_of

_FEWEST_TRAITS = 3


def _earlier_parts(program: Program, module: str) -> list[str]:
    earlier = program.rests_on(module) if module in program.parts else []
    return [part for part in earlier if part in program.sources]


def _classes_in(program: Program, module: str) -> list[ast.ClassDef]:
    body = syntax.body_of(program.sources[module])
    return [node for node in body if isinstance(node, ast.ClassDef)]


def uses_of_private_fields(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    program, module = readings[0].program, readings[0].module
    members = members_of_classes(program)
    owners: dict[str, str] = {}
    for part in _earlier_parts(program, module):
        promised = set(re.findall(r"\w+", starter_of(program, part)))
        for cls in _classes_in(program, part):
            for name, kind in members[cls.name].items():
                is_hidden = name.startswith("_") and not name.endswith("__")
                if is_hidden or (kind == "field" and name not in promised):
                    owners.setdefault(name, cls.name)
    if not owners:
        return
    for reading in readings:
        for node in reading.nodes:
            if not isinstance(node, ast.Attribute) or node.attr not in owners:
                continue
            # If another class has that name too, the object may be of that class.
            has_one_owner = sum(node.attr in each for each in members.values()) == 1
            is_on_self = getattr(node.value, "id", "") == "self"
            is_sure = node.attr.startswith("_") or is_on_self or not _is_called(reading, node)
            if has_one_owner and is_sure and is_own(reading, node.lineno):
                owner = owners[node.attr]
                yield suggest(reading, "private-field", node.lineno, name=shown(node), owner=owner)


def _is_called(reading: Reading, node: ast.Attribute) -> bool:
    """Then it may be a method of one of Python's own classes, such as a list's count."""
    return getattr(reading.parents[node], "func", None) is node


def rewritten_work(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    program, module = readings[0].program, readings[0].module
    for reading in readings:
        yield from _counting_by_hand(reading)
    tried = [(reading, _traits([reading], reading)) for reading in readings]
    tried = [(reading, traits) for reading, traits in tried if _is_telling(traits)]
    for part in _earlier_parts(program, module) if tried else ():
        earlier = written_functions(program, part)
        for model in (each for each in earlier if each.function.name in program.parts[part].todos):
            wanted = _traits(earlier, model)
            for reading, traits in tried:
                shared = wanted & traits
                if _is_telling(shared) and 2 * len(shared) > len(wanted):
                    body = [n for n in reading.function.body if not syntax.is_docstring(n)]
                    yield suggest(
                        reading,
                        "rewritten",
                        reading.function.lineno,
                        lines_of(*body),
                        earlier=model.function.name,
                        file=program.origin(part),
                    )


def _is_telling(traits: set[str | int]) -> bool:
    """Any two functions may call the same methods. To share a number too is to share a rule."""
    return len(traits) >= _FEWEST_TRAITS and any(isinstance(each, int) for each in traits)


def _traits(readings: Sequence[Reading], start: Reading) -> set[str | int]:
    """The numbers that a function and its helpers reckon with, and the lab's methods they call."""
    program, reached = start.program, [start]
    for reading in reached:
        reached += [
            r for r in readings if r.function.name in reading.names_used and r not in reached
        ]
    constants, traits = program.assignment.constants, set[str | int]()
    for reading in reached:
        for node in reading.nodes:
            if isinstance(node, ast.Constant) and type(node.value) is int and node.value > 2:
                traits.add(node.value)
            elif isinstance(node, ast.Name) and node.id in constants:
                traits.add(constants[node.id])
            elif "method" in reading.kinds_of_members.get(called_name(node), ()):
                traits.add(called_name(node))
    return traits


def _counting_by_hand(reading: Reading) -> Iterator[Suggestion]:
    members = members_of_classes(reading.program)
    bases = [syntax.text_of(base) for base in reading.owner.bases] if reading.owner else []
    counters = [base for base in bases if "__len__" in members.get(base, ())]
    for node in reading.statements if counters and reading.function.name != "__len__" else ():
        match node:
            case ast.For(_, ast.Name("self"), [step]) if _adds_one(step):
                yield suggest(
                    reading, "counted-by-hand", node.lineno, lines_of(node), owner=counters[0]
                )


def _adds_one(node: ast.stmt) -> bool:
    return bool(re.fullmatch(r"(\w+) (\+= 1|= \1 \+ 1)", ast.unparse(node)))
