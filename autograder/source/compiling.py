"""Compiling student source for a worker, one top-level statement at a time."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from autograder.common.syntax import TOO_COMPLEX, bound_names, parse, parse_anew
from autograder.source.counted_loops import PERIOD_IN_AN_EDIT, count_rounds, count_steps

_DEFINITION = re.compile(r"(?<=\n\n)(?=def |class |@)")
_METHOD = re.compile(r"(?<=\n\n)(?=    def |    @)")

Statement = tuple[int, bool, CodeType]  # Its line, whether it could run for long, and its code.


def compile_for_a_worker(
    path: str, source: str, constants: dict[str, int], is_counted: bool
) -> list[Statement] | None:
    """None if it is not Python. `constants` are given other values than those in the source."""
    if is_counted:
        return _compile_trial(path, source)
    statements = compile_module(path, source)
    if constants and not isinstance(statements, SyntaxError):
        tree = tree_to_run(source)
        assert not isinstance(tree, SyntaxError)
        statements = compile_statements(path, with_constants(tree.body, constants))
    return None if isinstance(statements, SyntaxError) else statements


@lru_cache(maxsize=48)
def compile_module(path: str, source: str) -> list[Statement] | SyntaxError:
    """A worker knows student code by its `path`, which is in the assignment's package."""
    tree = tree_to_run(source)
    return tree if isinstance(tree, SyntaxError) else compile_statements(path, tree.body)


def tree_to_run(source: str) -> ast.Module | SyntaxError:
    if "while" not in source:
        return parse(source)
    tree = parse_anew(source)
    if not isinstance(tree, SyntaxError):
        count_rounds(tree)
    return tree


def compile_statements(path: str, body: list[ast.stmt]) -> list[Statement] | SyntaxError:
    # Annotations are not evaluated, as in Python 3.14, where a class can name itself in one.
    statements, flags = [], __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for node in body:
                alone = ast.Module([node], [])
                code = compile(alone, path, "exec", flags, True, optimize=0)
                statements.append((node.lineno, _may_be_slow(node), code))
    except SyntaxError as error:
        return error.with_traceback(None)
    except TOO_COMPLEX:
        return SyntaxError("this is nested too deeply")
    return statements


def _compile_trial(path: str, source: str) -> list[Statement] | None:
    """A changed module that we are trying, made to count its steps. None if it is not Python.

    Most of it is as it was in the last trial, so each definition is dealt with alone, and kept.
    """
    statements: list[Statement] = []
    for piece in _pieces(_DEFINITION, source):
        compiled = _compile_counted(path, piece)
        if compiled is None:  # The cut may have been in a string, or below a decorator.
            return _compile_counted(path, source)
        statements += compiled
    return statements


def _pieces(start: re.Pattern[str], source: str) -> Iterator[str]:
    """Each has empty lines above it, so that it keeps its line numbers."""
    line = 0
    for piece in start.split(source):
        yield "\n" * line + piece
        line += piece.count("\n")


@lru_cache(maxsize=128)
def _compile_counted(path: str, source: str) -> list[Statement] | None:
    body = _class_by_methods(source) or _counted_body(source)
    statements = compile_statements(path, body) if body is not None else None
    if statements is None or isinstance(statements, SyntaxError):
        return None
    return [(line, False, code) for line, _, code in statements]


def _class_by_methods(source: str) -> list[ast.stmt] | None:
    """None unless this is one class, each of whose methods can be read alone."""
    head, *methods = _pieces(_METHOD, source)
    match _counted_body(head) if methods else None:
        case [ast.ClassDef() as top] if top.body[0].col_offset == 4:
            members = list(top.body)
            for method in methods:
                match _counted_body(f"if True:{method}"):
                    case [ast.If(_, body, [])]:
                        members += body
                    case _:
                        return None
            return [_replace(top, body=members)]
    return None


@lru_cache(maxsize=256)
def _counted_body(source: str) -> list[ast.stmt] | None:
    tree = parse_anew(source)
    if isinstance(tree, SyntaxError):
        return None
    count_steps(tree)
    if "while" in source:
        count_rounds(tree, PERIOD_IN_AN_EDIT)
    return tree.body


def _may_be_slow(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr | ast.Assign):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.FunctionDef):
        defaults = node.args.defaults
        return bool(node.decorator_list) or not all(isinstance(d, ast.Constant) for d in defaults)
    return not isinstance(node, ast.Import | ast.ImportFrom)


def with_constants(body: list[ast.stmt], values: dict[str, int]) -> list[ast.stmt]:
    """A copy of these statements in which the named constants are given other values."""
    changed: list[ast.stmt] = []
    for node in body:
        if isinstance(node, ast.ClassDef):
            inner = with_constants(node.body, values)
            changed.append(_replace(node, body=inner))
            continue
        names = bound_names(node) if isinstance(node, ast.Assign | ast.AnnAssign) else []
        wanted = [name for name in names if name in values]
        if wanted != names or not names:
            changed.append(node)
        for name in wanted:
            line: dict[str, Any] = {"lineno": node.lineno, "col_offset": 0}
            target = ast.Name(name, ast.Store(), **line)
            changed.append(ast.Assign([target], ast.Constant(values[name], **line), **line))
    return changed


def _replace(node: ast.ClassDef, **changes: Any) -> ast.ClassDef:
    return ast.copy_location(ast.ClassDef(**{**dict(ast.iter_fields(node)), **changes}), node)
