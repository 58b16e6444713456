"""Parsing Python source without running it."""

import ast
import warnings
from functools import lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef
TOO_COMPLEX = (MemoryError, RecursionError, ValueError, OverflowError)


@lru_cache(maxsize=48)
def parse(source: str) -> ast.Module | SyntaxError:
    """The tree is shared between callers: do not change it."""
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


def is_docstring(node: ast.AST) -> bool:
    """Or any other constant that stands alone, and so does nothing."""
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
