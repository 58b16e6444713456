"""Facts about a whole program: its classes' members, and which lines are the student's own."""

import ast
import zlib
from functools import lru_cache

from autograder.common import syntax
from autograder.common.syntax import functions_of, is_docstring
from autograder.source.program import Program


def is_given(program: Program, module: str, scope: str, line: str) -> bool:
    """Whether the starter has this line, in the function or class of that name."""
    return fingerprint(scope, line) in program.assignment.table("given_lines").get(module, ())


@lru_cache(maxsize=16)
def written_code(program: Program, module: str) -> str:
    """The first line of each statement in the module's functions that the student wrote."""
    lines, found = program.sources.get(module, "").split("\n"), []
    for _, function in functions_of(syntax.body_of(program.sources.get(module, ""))):
        for node in syntax.all_statements(function.body):
            line = lines[node.lineno - 1]
            if not is_docstring(node) and not is_given(program, module, function.name, line):
                found.append(line.strip())
    return "\n".join(found)


def fingerprint(scope: str, line: str) -> int:
    return zlib.crc32(f"{scope}:{line.strip()}".encode("utf-8", "replace"))


def has_work(function: ast.FunctionDef) -> bool:
    """Whether it does more than give a fixed answer. To mend one that does not is to write it."""

    def is_fixed(node: ast.stmt) -> bool:
        if isinstance(node, ast.Return):
            return not any(isinstance(n, ast.Name) and n.id[0].islower() for n in ast.walk(node))
        return isinstance(node, ast.Pass | ast.Raise) or is_docstring(node)

    return not all(map(is_fixed, function.body))


@lru_cache(maxsize=2)
def members_of_classes(program: Program) -> dict[str, dict[str, str]]:
    """For each class, its members: each a "method", "property", "constant" or "field"."""
    found: dict[str, dict[str, str]] = {}
    for source in program.sources.values():
        for name, members in _members_in(source):
            found.setdefault(name, {}).update(members)
    return found


@lru_cache(maxsize=48)
def _members_in(source: str) -> list[tuple[str, dict[str, str]]]:
    found = []
    for top in (node for node in syntax.body_of(source) if isinstance(node, ast.ClassDef)):
        members: dict[str, str] = {}
        for node in top.body:
            if isinstance(node, ast.FunctionDef):
                is_property = "property" in map(syntax.text_of, node.decorator_list)
                members[node.name] = "property" if is_property else "method"
            else:
                members |= dict.fromkeys(syntax.bound_names(node), "constant")
        for inner in ast.walk(top):
            match inner:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    members.setdefault(name, "field")
        found.append((top.name, members))
    return found


@lru_cache(maxsize=2)
def parameters_of(program: Program) -> dict[str, list[str]]:
    """For each top-level function and class, the parameters that a call fills."""
    found = {}
    for top in (node for source in program.sources.values() for node in syntax.body_of(source)):
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef) and (node is top or node.name == "__init__"):
                names = [each.arg for each in node.args.args if each.arg != "self"]
                found[getattr(top, "name", "")] = names
    return found


@lru_cache(maxsize=2)
def parameter_names(program: Program) -> dict[str, set[str]]:
    """For each function or method, by its name alone."""
    found: dict[str, set[str]] = {}
    for top in (node for source in program.sources.values() for node in syntax.body_of(source)):
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef):
                found.setdefault(node.name, set()).update(each.arg for each in node.args.args)
    return found
