"""What could be plainer in a part that passes. It is read from the code, and changes no mark."""

from autograder.common import syntax
from autograder.source.faults.fault import written_functions
from autograder.source.program import Program
from autograder.source.review.constants import unnamed_numbers
from autograder.source.review.leftovers import dead_code, hidden_errors, leftover_prints, unused
from autograder.source.review.other_parts import rewritten_work, uses_of_private_fields
from autograder.source.review.repeats import repeated_blocks, repeated_branches
from autograder.source.review.suggestion import KINDS, Suggestion
from autograder.source.review.truth import long_truth_tests

__all__ = ["Suggestion", "most_useful", "review_of"]

_MOST_SUGGESTIONS, _MOST_OTHER_LINES, _MOST_STATEMENTS = 2, 6, 600
_LOOKS = (
    rewritten_work, uses_of_private_fields, hidden_errors, repeated_branches, repeated_blocks,
    leftover_prints, unnamed_numbers, dead_code, unused, long_truth_tests,
)  # fmt: skip


def review_of(program: Program, part: str) -> list[Suggestion]:
    """Of the part and the helper modules that it imports. A very large module is left out."""
    found: list[Suggestion] = []
    own = program.own_sources(part)
    helpers = (
        [name for name in program.modules_used_by(part) if name in own] if len(own) > 1 else []
    )
    for module in filter(program.is_students, [part, *helpers]):
        if len(syntax.all_statements(syntax.body_of(program.sources[module]))) > _MOST_STATEMENTS:
            continue
        if readings := written_functions(program, module):
            for look in _LOOKS:
                found += look(readings)
    return most_useful(found)


def most_useful(suggestions: list[Suggestion]) -> list[Suggestion]:
    """Each is of another kind, and about other lines."""
    chosen: list[Suggestion] = []
    for each in sorted(suggestions, key=lambda each: (KINDS.index(each.kind), each.place[1])):
        if not any(each.kind == other.kind or other.covers(each.place) for other in chosen):
            same = (
                s.place for s in suggestions if s.kind == each.kind and not each.covers(s.place)
            )
            also = sorted({line for module, line in same if module == each.place[0]})
            chosen.append(each._replace(also=each.also or tuple(also[:_MOST_OTHER_LINES])))
    return chosen[:_MOST_SUGGESTIONS]
