"""A number in a comparison, where a constant has a name for it.

Equal values are not enough: 18 may be the age for voting, and only by chance the last hour of
opening. The starter's docstrings say which constants go with which function.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from autograder.common import syntax
from autograder.source.faults.fault import Reading
from autograder.source.program import Program
from autograder.source.queries import called_name
from autograder.source.review.suggestion import Suggestion, is_own, suggest
from autograder.source.review.tasks import docstrings_of, starter_of, tasks_served

_EVERYDAY_NUMBERS = (-1, 0, 1, 2, 10)
_LARGEST_SMALL = 12
# Such a name says no more than its number does.
_NUMBER_WORDS = (
    "ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN",
)  # fmt: skip


def unnamed_numbers(readings: Sequence[Reading]) -> Iterator[Suggestion]:
    for reading in readings:
        for node in reading.nodes:
            if isinstance(node, ast.Compare) and is_own(reading, node.lineno):
                yield from _in_comparison(reading, readings, node)


def _in_comparison(
    reading: Reading, readings: Sequence[Reading], node: ast.Compare
) -> Iterator[Suggestion]:
    sides = [node.left, *node.comparators]
    items = [item for side in sides for item in getattr(side, "elts", [side])]
    numbers = [n for n in items if isinstance(n, ast.Constant) and type(n.value) is int]
    if not numbers or reading.is_inside(node, ast.Assert):  # A test may spell its answer out.
        return
    calls = {_call_behind(reading, side) for side in sides}
    named = _answers_of(reading.program, calls)
    if not named and "len" not in calls:
        named = _limits_for(reading, readings)
    for number in numbers:
        names = [name for name, value in named.items() if value == number.value]
        if len(names) == 1 and names[0].rpartition(".")[2] not in _NUMBER_WORDS:
            yield suggest(
                reading, "unnamed-number", number.lineno, number=number.value, name=names[0]
            )


def _call_behind(reading: Reading, node: ast.expr) -> str:
    """The function that this calls; or, for a variable, that it got its first value from."""
    if isinstance(node, ast.Name):
        assignments = [n for n in reading.statements if node.id in syntax.bound_names(n)]
        if len(assignments) == 1 and isinstance(assignments[0], ast.Assign):
            return called_name(assignments[0].value)
    return called_name(node)


def _answers_of(program: Program, calls: set[str]) -> dict[str, int]:
    """A class's constants that these methods return, by what their docstrings give as examples."""
    for module in program.sources:
        for owner, method in syntax.functions_of(syntax.body_of(starter_of(program, module))):
            if owner and method.name in calls:
                answer = rf"{method.name}\(\) (?:is|returns|==) {owner.name}\.(\w+)"
                if found := re.search(answer, ast.get_docstring(method) or ""):
                    group = _group_with(owner, found[1])
                    return {f"{owner.name}.{name}": value for name, value in group.items()}
    return {}


def _group_with(owner: ast.ClassDef, name: str) -> dict[str, int]:
    """The constants that stand together with this one, with no empty line between them."""
    groups: list[list[ast.stmt]] = []
    for node in owner.body:
        if groups and node.lineno == (groups[-1][-1].end_lineno or 0) + 1:
            groups[-1].append(node)
        else:
            groups.append([node])
    return next((each for each in map(syntax.whole_number_constants, groups) if name in each), {})


def _limits_for(reading: Reading, readings: Sequence[Reading]) -> dict[str, int]:
    """Constants at the top of this module's starter, or of one that it rests on."""
    program, module = reading.program, reading.module
    own = " ".join(tasks_served(reading, readings))
    of_any_function = " ".join(docstrings_of(program, module).values())
    found = {}
    for each in (*program.modules_used_by(module), module):
        body = syntax.body_of(starter_of(program, each))
        for name, value in syntax.whole_number_constants(body).items():
            # A small number is likely to be the same by chance.
            is_general = name not in of_any_function and name[0] != "_" and value > _LARGEST_SMALL
            if value not in _EVERYDAY_NUMBERS and (name in own or is_general):
                found[name] = value
    return found
