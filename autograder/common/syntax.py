"""Parsing Python source without running it."""

import ast
import warnings
from contextlib import suppress
from functools import lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef
TOO_COMPLEX = (MemoryError, RecursionError, ValueError, OverflowError)
_MOST_BITS = 2000
_DEEPEST = 100  # Levels that code which recurses over a tree, such as ast.unparse, can manage.


@lru_cache(maxsize=48)
def parse(source: str) -> ast.Module | SyntaxError:
    """The source's tree, or its error. The tree is shared between callers: do not change it."""
    return parse_anew(source)


def parse_anew(source: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        return error.with_traceback(None)
    except TOO_COMPLEX:
        return SyntaxError("this is not Python source, or is nested too deeply")


def body_of(source: str) -> list[ast.stmt]:
    tree = parse(source)
    return [] if isinstance(tree, SyntaxError) else tree.body


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """The lists of statements that stand directly inside this statement or module."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", None), *(clause.body for clause in clauses)]
    blocks += [getattr(node, "orelse", None), getattr(node, "finalbody", None)]
    return [block for block in blocks if block]


def all_statements(body: list[ast.stmt]) -> list[ast.stmt]:
    """These and all within them, outermost first. It is far quicker than a walk of all nodes."""
    found = list(body)
    for node in found:
        if hasattr(node, "body") or hasattr(node, "cases"):
            for block in blocks_of(node):
                found += block
    return found


def functions_of(body: list[ast.stmt]) -> list[tuple[ast.ClassDef | None, ast.FunctionDef]]:
    """A module's functions and methods, each with its class. Of two with one name, the last."""
    found: list[tuple[ast.ClassDef | None, ast.FunctionDef]] = []
    for top in body:
        if isinstance(top, ast.FunctionDef):
            found.append((None, top))
        elif isinstance(top, ast.ClassDef):
            found += [(top, node) for node in top.body if isinstance(node, ast.FunctionDef)]
    # A property's getter and setter share a name, and differ in their decorators.
    by_name = {(owner, f.name, *map(text_of, f.decorator_list)): (owner, f) for owner, f in found}
    return list(by_name.values())


def is_too_deep(node: ast.AST) -> bool:
    """Such code still runs. It is only left out of searches and rewriting.

    So is code with a number that is too long for Python to write out.
    """
    level = [node]
    for _ in range(_DEEPEST):
        if any(type(each) is ast.Constant and _is_huge(each.value) for each in level):
            return True
        level = [child for each in level for child in ast.iter_child_nodes(each)]
        if not level:
            return False
    return True


def _is_huge(value: object) -> bool:
    return isinstance(value, int) and value.bit_length() > _MOST_BITS


def text_of(node: ast.AST) -> str:
    """Empty if it is too deep."""
    return "" if is_too_deep(node) else ast.unparse(node)


def meaning(tree: ast.AST) -> list[object]:
    """The same for code that differs only in comments and layout. It suits a tree of any depth."""
    found: list[object] = []
    for node in ast.walk(tree):
        found.append(type(node))
        for _, value in ast.iter_fields(node):
            values = value if isinstance(value, list) else [value]
            found.append([ast.AST if isinstance(v, ast.AST) else ascii(v) for v in values])
    return found


def is_docstring(node: ast.AST) -> bool:
    """Whether this is a docstring, or any other constant that stands alone and does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def bound_names(node: ast.stmt) -> list[str]:
    """The names that a definition or an assignment gives a value to."""
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = (name for target in targets for name in ast.walk(target))
        return [n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return []


def constants(body: list[ast.stmt]) -> dict[str, int | float | str]:
    """The names in capitals that these statements give a number or a text."""
    found: dict[str, int | float | str] = {}
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            with suppress(ValueError, TypeError):  # It is worked out from something else.
                if isinstance(value := ast.literal_eval(node.value), int | float | str):
                    found |= {name: value for name in bound_names(node) if name.isupper()}
    return found


def whole_number_constants(body: list[ast.stmt]) -> dict[str, int]:
    return {name: value for name, value in constants(body).items() if type(value) is int}
