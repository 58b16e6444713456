"""The whole-number constants of the solutions, which the cases and the titles follow."""

import ast
from functools import cache

from autograder.assignment.parts import PARTS
from autograder.assignment.resources import our_module
from autograder.common import syntax


@cache
def constants() -> dict[str, int]:
    statements = (node for part in PARTS for node in syntax.body_of(our_module(part)))
    return {
        name: node.value.value
        for node in statements
        if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant)
        for name in syntax.bound_names(node)
        if name.isupper() and type(node.value.value) is int
    }
