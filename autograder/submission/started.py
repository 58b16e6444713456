"""Tells work from an untouched starter."""

import ast
from functools import lru_cache

from autograder.assignment.parts import Part
from autograder.common.syntax import Function, bound_names, is_docstring, parse


@lru_cache(maxsize=48)
def is_started(part: Part, source: str) -> bool:
    """Whether the file holds work. An empty one does not, nor one with all its TODOs left."""
    tree = parse(source)
    if isinstance(tree, SyntaxError):
        return True
    todos = todos_in(part, tree)
    if len(todos) < len(part.todos):
        return not all(map(_does_nothing, tree.body))
    return not all(
        isinstance(node, Function) and all(map(_does_nothing, node.body)) for node in todos.values()
    )


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or is_docstring(node)


def has_finished_work(part: Part, source: str) -> bool:
    """Is any one TODO done? A stray line in a starter starts it, but finishes nothing."""
    tree = parse(source)
    if isinstance(tree, SyntaxError):
        return source.count("raise NotImplementedError") < len(part.todos)
    return any(map(_is_finished, todos_in(part, tree).values()))


def todos_in(part: Part, tree: ast.Module) -> dict[str, ast.stmt]:
    classes = [n for n in tree.body if isinstance(n, ast.ClassDef) and n.name in part.defines]
    members = [*tree.body, *(member for cls in classes for member in cls.body)]
    return {name: node for node in members for name in bound_names(node) if name in part.todos}


def _is_finished(node: ast.stmt) -> bool:
    if not isinstance(node, Function):
        return True
    if isinstance(node.body[-1], ast.Raise) and _does_nothing(node.body[-1]):
        return any(isinstance(each, ast.Return) for each in ast.walk(node))
    return not all(map(_does_nothing, node.body))
