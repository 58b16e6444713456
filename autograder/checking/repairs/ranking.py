"""Which edits to try first: by their kind, and by what their line had to do with the failure."""

import ast
from collections.abc import Iterator

from autograder.checking.replay import replay_lines
from autograder.checking.verdicts import Crash, Verdict
from autograder.common import syntax
from autograder.sandbox.runner import Runner
from autograder.source import queries
from autograder.source.edits import Edit, edits_of
from autograder.source.program import Place, Program

_HEAD_START = 0.6  # So that a long part does not use up the edits before the line that crashed.
_MOST_STATEMENTS = 90  # That get edits, in one module.


def modules_to_edit(program: Program, part: str) -> list[str]:
    imported = {part, *queries.imported_names(program.sources[part])}
    own = filter(program.is_students, program.own_sources(part))
    return [module for module in own if module.rpartition(".")[2] in imported]


def ranked_edits(
    program: Program, runner: Runner, part: str, failures: list[Verdict], is_thorough: bool
) -> list[tuple[float, str, Edit]]:
    """Each with its weight and its module, the likeliest first.

    Unless it `is_thorough`, functions that had no part in these failures are left alone.
    """
    modules = modules_to_edit(program, part)
    if unreadable := [module for module in modules if program.syntax_error(module)]:
        edits = edits_of(program, unreadable[0], part, ())
        return [(edit.weight, unreadable[0], edit) for edit in edits]
    ran = {line for each in failures[:2] for line in replay_lines(program, runner, part, each)}
    blamed = {place for each in failures for place in _blamed(each)}
    # The names on a line that raised, since a wrong value there was made somewhere else.
    suspects = {
        name
        for module, line in blamed
        if module in modules
        for name in queries.names_by_line(program.sources[module]).get(line, ())
    }

    gave_none = any(getattr(each.finding, "got", "") == "None" for each in failures[:1])

    def weight(module: str, edit: Edit) -> float:
        place = module, edit.line
        if gave_none and edit.kind == "insert" and edit.lines[-1].lstrip().startswith("return"):
            return edit.weight * 2.5
        if place in blamed:
            return edit.weight * 3 + _HEAD_START
        line = program.line(place)
        if line.partition("=")[0].rstrip(" +-") in suspects:
            return edit.weight * 2 + _HEAD_START
        if not ran or place in ran or edit.only_adds or line.startswith(("def ", "class ", "else")):
            return edit.weight
        return edit.weight * (0.6 if edit.is_evident else 0.25)

    found = []
    for module in modules:
        involved = {line for name, line in ran | blamed if name == module}
        focus = _lines_to_edit(program.sources[module], involved, is_thorough or not ran)
        edits = edits_of(program, module, part, focus)
        found += [(weight(module, edit), module, edit) for edit in edits if edit.weight]
    return sorted(found, key=lambda each: -each[0])


def _blamed(verdict: Verdict) -> Iterator[Place]:
    if verdict.place:
        yield verdict.place
    if isinstance(verdict.finding, Crash):
        yield from verdict.finding.raised.places[-1:]


def _lines_to_edit(source: str, involved: set[int], is_thorough: bool) -> set[int]:
    """In a long module, those that ran and whose results are used come first."""
    body = syntax.body_of(source)
    statements = syntax.all_statements(body)
    if not is_thorough:
        for _, function in syntax.functions_of(body):
            lines = range(function.lineno, (function.end_lineno or 0) + 1)
            if involved.isdisjoint(lines):
                statements = [node for node in statements if node.lineno not in lines]
    if len(statements) > _MOST_STATEMENTS:
        read = {name for names in queries.names_by_line(source).values() for name in names}

        def is_wasted(node: ast.stmt) -> bool:
            names = syntax.bound_names(node) if isinstance(node, ast.Assign) else []
            return syntax.is_docstring(node) or (bool(names) and read.isdisjoint(names))

        statements.sort(key=lambda node: (is_wasted(node), node.lineno not in involved))
    focus: set[int] = set()
    for node in statements[:_MOST_STATEMENTS]:
        inside = syntax.blocks_of(node)
        last = inside[0][0].lineno - 1 if inside else node.end_lineno or node.lineno
        focus.update(range(node.lineno, min(max(last, node.lineno), node.lineno + 20) + 1))
    return focus
