"""One-line edits of a student's module: the slips that beginners make, undone.

Each has a weight, which says how likely it is to be the one. An edit never writes new work: it
changes an operator, a name or a bracket, moves or removes a line, or adds a simple one.
"""

from collections.abc import Container, Iterable

from autograder.common import syntax
from autograder.source.edits.aspects import Aspect, aspect_of
from autograder.source.edits.context import Edit, scopes_in
from autograder.source.edits.expressions import expression_edits
from autograder.source.edits.insertions import insertions
from autograder.source.edits.names import name_edits
from autograder.source.edits.statements import statement_edits
from autograder.source.edits.unreadable import syntax_edits
from autograder.source.program import Program

__all__ = ["Aspect", "Edit", "aspect_of", "edits_of"]


def edits_of(program: Program, module: str, part: str, focus: Container[int]) -> list[Edit]:
    """`focus` has the lines that are worth editing."""
    source = program.sources[module]
    found: Iterable[Edit]
    if error := program.syntax_error(module):
        found = syntax_edits(source, error)
    elif isinstance(tree := syntax.parse(source), SyntaxError) or syntax.is_too_deep(tree):
        return []
    else:
        makers = (name_edits, expression_edits, statement_edits, insertions)
        scopes = scopes_in(program, module, part, focus)
        found = (e for scope in scopes for make in makers for e in make(scope) if scope.may_edit(e))
    best: dict[tuple[int, int, str], Edit] = {}
    for edit in sorted(filter(None, found), key=lambda edit: -edit.weight):
        best.setdefault((edit.first, edit.last, edit.text), edit)
    return list(best.values())
