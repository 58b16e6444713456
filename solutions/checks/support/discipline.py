"""Verdicts on stack discipline, from a Watch's report and from the syntax tree.

Watching sees through aliases and helpers. The tree covers the branches that did not run.
"""

import ast
from collections.abc import Iterator

from autograder.plugin import Report, Student, queries, syntax

ITERATION = ("__iter__", "__reversed__", "__contains__")
BY_POSITION = ("get_at", "delete_at", "__getitem__", "__delitem__")


def attributes_used(student: Student, names: set[str]) -> Iterator[tuple[str, ast.Attribute]]:
    """Where the part's TODOs, or their helpers, mention one of these attributes."""
    sources = student.program.own_sources(student.part)
    if not any(f".{name}" in source for name in names for source in sources.values()):
        return
    part = student.program.parts[student.part]
    entries = [name for name in part.defines if name not in part.given]
    for module, definition in queries.reachable(sources, entries):
        if getattr(definition, "name", "") == "Stack":
            continue
        for node in ast.walk(definition):
            if isinstance(node, ast.Attribute) and node.attr in names:
                yield module, node


def keeps_out_of_stacks(student: Student, report: Report) -> None:
    if report["touched"]:
        name, place = report["touched"][0]
        student.fail(f"This line uses the stack's private name `{name}`.", "private-field", place)
    mentions = list(attributes_used(student, set(report["private_names"])))
    # Another class may have a field of the same name. It would set that on its own `self`.
    own_fields = {node.attr for _, node in mentions if _is_on_self(node)}
    for module, node in mentions:
        is_deck_field = student.part == "deck" and module == "deck" and _in_deck(student, node)
        if is_deck_field or node.attr not in own_fields:
            message = f"This line uses the stack's private name `{node.attr}`."
            student.fail(message, "private-field", (module, node.lineno))


def _is_on_self(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id == "self"


def _in_deck(student: Student, node: ast.Attribute) -> bool:
    classes = syntax.body_of(student.program.sources["deck"])
    deck = next((top for top in classes if getattr(top, "name", "") == "Deck"), None)
    return _is_on_self(node) and deck is not None and node in set(ast.walk(deck))


def loops_over_cards(
    student: Student, report: Report, deck_only: bool
) -> Iterator[tuple[str, int]]:
    """The places that iterate a stack, other than to print it."""
    sources = student.program.sources
    for operation, is_the_deck, callers in report["uses"]:
        counts = operation in ITERATION and (is_the_deck or not deck_only)
        if counts and not any(queries.is_in_print(sources.get(m, ""), n) for m, n in callers):
            yield callers[-1]


def moves_cards(student: Student, report: Report, call: str) -> None:
    """Code that does nothing breaks no rule, but has not earned the marks for keeping them."""
    if not any(operation in ("pop", "delete_at") for operation, _, _ in report["uses"]):
        student.fail(f"{call} did not use the deck's public operations to take any card from it.")
