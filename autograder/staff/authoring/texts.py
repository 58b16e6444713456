"""The modules as students get them: starters and given code, with their docstrings filled in."""

import ast
from typing import Any

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.staff.authoring.markers import solved, starter_of
from autograder.staff.authoring.outline import path_of, solutions
from autograder.staff.authoring.package_init import init_offering
from autograder.staff.cases import template_values


def marked_texts(assignment: Assignment, rules: dict[str, bool]) -> dict[str, str]:
    """Each module, still with its markers."""
    texts = {
        name: _with_docstrings_filled_in(assignment, name, source, rules)
        for name, source in solutions(assignment).items()
    }
    return texts | {"__init__": init_text(assignment, list(texts))}


def init_text(assignment: Assignment, modules: list[str]) -> str:
    """The author's own, if it has code. Ours offers the public names of these modules."""
    if assignment.table("outline")["has_own_init"]:
        return solutions(assignment)["__init__"]
    homes = assignment.homes
    # A package cannot offer a function under the name of one of its modules.
    offered = [name for name in homes if homes[name] in modules and name not in homes.values()]
    return init_offering(assignment.package, {name: homes[name] for name in offered})


def texts_table(assignment: Assignment, rules: dict[str, bool]) -> dict[str, dict[str, str]]:
    texts = marked_texts(assignment, rules)
    return {
        "starters": {part: starter_of(texts[part], part) for part in assignment.parts},
        "solved": {name: solved(text) for name, text in texts.items()},
    }


def _with_docstrings_filled_in(
    assignment: Assignment, module: str, source: str, rules: dict[str, bool]
) -> str:
    lines = source.split("\n")
    docstrings = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ]
    for node in sorted(docstrings, key=lambda node: -node.lineno):
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if "{{ " in text or "{% " in text:
            values = {**template_values(assignment), "rules": rules}
            where = f"{path_of(assignment, module)}, line {node.lineno}"
            lines[node.lineno - 1 : node.end_lineno] = [_filled_in(text, values, where)]
    return "\n".join(lines)


def _filled_in(text: str, values: dict[str, Any], where: str) -> str:
    from jinja2 import StrictUndefined, Template

    try:
        template = Template(text, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        return str(template.render(values))
    except Exception as error:
        raise UsageError(f"{where}: this docstring cannot be filled in: {error}.") from None
