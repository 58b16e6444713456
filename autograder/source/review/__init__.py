"""What could be plainer in a part that passes. It is read from the code, and changes no mark."""

from collections.abc import Iterator

from autograder.common import syntax
from autograder.source.faults.fault import written_functions
from autograder.source.program import Program
from autograder.source.review.constants import unnamed_numbers
from autograder.source.review.leftovers import dead_code, hidden_errors, leftover_prints, unused
from autograder.source.review.other_parts import rewritten_work, uses_of_private_fields
from autograder.source.review.repeats import repeated_blocks, repeated_branches
from autograder.source.review.suggestion import KINDS, Suggestion
from autograder.source.review.tasks import functions_served
from autograder.source.review.truth import long_truth_tests

__all__ = ["Suggestion", "habits_of", "most_useful", "review_of"]

_MOST_SUGGESTIONS, _MOST_OTHER_LINES, _MOST_STATEMENTS = 2, 6, 600
_LOOKS = (
    rewritten_work, uses_of_private_fields, hidden_errors, repeated_branches, repeated_blocks,
    leftover_prints, unnamed_numbers, dead_code, unused, long_truth_tests,
)  # fmt: skip


def review_of(program: Program, part: str) -> list[Suggestion]:
    """What the author's own solution does in the same function is never suggested against."""
    accepted = program.assignment.table("habits")[part]
    found = _all_suggestions(program, part)
    return most_useful([each for each, habits in found if habits.isdisjoint(accepted)])


def habits_of(program: Program, part: str) -> list[str]:
    return sorted({habit for _, habits in _all_suggestions(program, part) for habit in habits})


def _all_suggestions(program: Program, part: str) -> Iterator[tuple[Suggestion, set[str]]]:
    """In the part and the helper modules that it imports. A very large module is left out.

    Each comes with its habits: its kind, in each of the starter's functions that it serves.
    """
    own = program.own_sources(part)
    helpers = (
        [name for name in program.modules_used_by(part) if name in own] if len(own) > 1 else []
    )
    for module in filter(program.is_students, [part, *helpers]):
        if len(syntax.all_statements(syntax.body_of(program.sources[module]))) > _MOST_STATEMENTS:
            continue
        readings = written_functions(program, module)
        for each in (found for look in _LOOKS if readings for found in look(readings)):
            name = str(each.details.get("function") or each.details["name"])
            served = functions_served(name, readings) or [name]
            yield each, {f"{each.kind} {function}" for function in served}


def _is_alike(one: Suggestion, other: Suggestion) -> bool:
    """Another number would need another name."""
    return one.kind == other.kind and one.details.get("number") == other.details.get("number")


def most_useful(suggestions: list[Suggestion]) -> list[Suggestion]:
    """Each is of another kind, and about other lines."""
    chosen: list[Suggestion] = []
    for each in sorted(suggestions, key=lambda each: (KINDS.index(each.kind), each.place[1])):
        if not any(each.kind == other.kind or other.covers(each.place) for other in chosen):
            same = (s.place for s in suggestions if _is_alike(s, each) and not each.covers(s.place))
            also = sorted({line for module, line in same if module == each.place[0]})
            chosen.append(each._replace(also=each.also or tuple(also[:_MOST_OTHER_LINES])))
    return chosen[:_MOST_SUGGESTIONS]
