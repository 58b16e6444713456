"""A fault that is certain, and the function that is being read for faults."""

import ast
from functools import cached_property, lru_cache
from typing import NamedTuple

from autograder.common import syntax
from autograder.source.facts import is_given, members_of_classes
from autograder.source.program import Place, Program


class Fault(NamedTuple):
    kind: str  # wording/faults.toml has a sentence for each.
    place: Place
    details: dict[str, object]  # For that sentence.
    acts_at: int  # The line at which it does its harm, when that runs.


class Reading:
    def __init__(
        self, program: Program, module: str, owner: ast.ClassDef | None, function: ast.FunctionDef
    ) -> None:
        self.program, self.module, self.owner, self.function = program, module, owner, function
        self.statements = syntax.all_statements(function.body)
        self.parents: dict[ast.AST, ast.AST] = dict.fromkeys(function.body, function)
        self.nodes: list[ast.AST] = list(function.body)
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                self.parents[child] = node
                self.nodes.append(child)

    def fault(self, kind: str, line: int, acts_at: int = 0, **details: object) -> Fault:
        details["function"] = self.function.name
        return Fault(kind, (self.module, line), details, acts_at or line)

    def is_inside(self, node: ast.AST, *kinds: type[ast.AST]) -> bool:
        while node in self.parents and not isinstance(node, kinds):
            node = self.parents[node]
        return isinstance(node, kinds)

    @cached_property
    def parameters(self) -> list[str]:
        return [each.arg for each in self.function.args.args if each.arg != "self"]

    @cached_property
    def reads(self) -> dict[str, list[ast.Name]]:
        found: dict[str, list[ast.Name]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                found.setdefault(node.id, []).append(node)
        return found

    @cached_property
    def names_used(self) -> set[str]:
        """With those that follow a dot."""
        return {*self.reads, *(n.attr for n in self.nodes if isinstance(n, ast.Attribute))}

    @cached_property
    def variables(self) -> set[str]:
        names = (n for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        return {*self.parameters, *(name.id for name in names)}

    @cached_property
    def kinds_of_members(self) -> dict[str, set[str]]:
        """For each name that some class has: whether it is a method there, a field, and so on."""
        found: dict[str, set[str]] = {}
        for members in members_of_classes(self.program).values():
            for name, kind in members.items():
                found.setdefault(name, set()).add(kind)
        return found


@lru_cache(maxsize=16)
def written_functions(program: Program, module: str) -> list[Reading]:
    """Those with any line that is not the starter's. None, if the module is nested too deeply."""
    body = syntax.body_of(program.sources[module])
    if any(map(syntax.is_too_deep, body)):
        return []
    lines, readings = program.sources[module].split("\n"), []
    for owner, function in syntax.functions_of(body):
        code = (n for n in syntax.all_statements(function.body) if not syntax.is_docstring(n))
        if not all(is_given(program, module, function.name, lines[n.lineno - 1]) for n in code):
            readings.append(Reading(program, module, owner, function))
    return readings


def shown(node: ast.AST) -> str:
    text = syntax.text_of(node)
    return text if len(text) <= 60 else f"{text[:57]}..."
