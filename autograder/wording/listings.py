"""The part of a student's module that a question needs, and the constants that it names."""

import ast
import re
import textwrap

from autograder.common import syntax
from autograder.source.program import Program

Listing = list[tuple[int, str]]  # Lines with their numbers. 0 is a gap.


def listing_of(source: str, definitions: tuple[int, ...]) -> Listing:
    """The functions with these `def` lines, and the statements that make what they use."""
    body = syntax.body_of(source)
    shown: list[ast.stmt] = [f for _, f in syntax.functions_of(body) if f.lineno in definitions]
    blocks = [body, *(node.body for node in body if isinstance(node, ast.ClassDef))]
    constants = {name for block in blocks for name in _steady_constants(block)}
    others = [node for block in blocks for node in block if _makes(node) - constants]
    for node in shown:  # What is added may need more.
        needed = set(re.findall(r"\w+", syntax.text_of(node).replace(_docstring_of(node), "")))
        shown += [each for each in others if each not in shown and _makes(each) & needed]
    listing: Listing = []
    for node in sorted(shown, key=lambda node: node.lineno):
        listing += [(0, ""), *_lines_of(node, source.split("\n"))]
    return listing[1:]


def _docstring_of(node: ast.stmt) -> str:
    return ast.get_docstring(node, clean=False) or "" if isinstance(node, ast.FunctionDef) else ""


def _makes(node: ast.stmt) -> set[str]:
    """The variables that a statement outside any function sets or changes."""
    is_main_block = isinstance(node, ast.If) and "__main__" in syntax.text_of(node.test)
    if isinstance(node, syntax.Function | ast.ClassDef) or is_main_block:
        return set()
    found = set()
    for inner in ast.walk(node):
        match inner:
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                found.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                found.add(name)
            case ast.For(ast.Name(name)) | ast.comprehension(ast.Name(name)):
                found.add(f"for {name}")
    return {name for name in found if name.isidentifier() and f"for {name}" not in found}


def _lines_of(node: ast.stmt, lines: list[str]) -> Listing:
    """Without a docstring, empty lines and lines of comment."""

    def span(each: ast.stmt | ast.expr) -> range:
        return range(each.lineno, (each.end_lineno or 0) + 1)

    docstrings = filter(syntax.is_docstring, getattr(node, "body", ()))
    left_out = {number for each in docstrings for number in span(each)} - {node.lineno}
    texts = (each for each in ast.walk(node) if isinstance(each, ast.Constant | ast.JoinedStr))
    in_a_text = {number for each in texts for number in span(each)}
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    numbers = [
        number
        for number in range(first, (node.end_lineno or 0) + 1)
        if number not in left_out
        if number in in_a_text or lines[number - 1].strip()[:1] not in ("", "#")
    ]
    code = textwrap.dedent("\n".join(lines[n - 1].expandtabs(4).rstrip() for n in numbers))
    return list(zip(numbers, code.split("\n"), strict=True))


def _steady_constants(block: list[ast.stmt]) -> dict[str, int | float | str]:
    """Those that only one statement sets."""
    made = [name for node in block for name in _makes(node)]
    return {name: v for name, v in syntax.constants(block).items() if made.count(name) == 1}


def constants_in(code: str, program: Program) -> dict[str, int | float | str]:
    """Of every module. An Enum's member that only spells its own name is left out."""
    words, found = set(re.findall(r"\w+", code)), {}
    for body in map(syntax.body_of, program.sources.values()):
        classes = [(f"{n.name}.", n.body) for n in body if isinstance(n, ast.ClassDef)]
        for owner, block in (("", body), *classes):
            for name, value in _steady_constants(block).items():
                if name in words and str(value).lower() != name.lower():
                    found[f"{owner}{name}"] = value
    return found
