"""What each part defines and leaves to do, read from its solution."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.assignment.description import FILE_NAME
from autograder.assignment.folder import Assignment
from autograder.common import syntax
from autograder.common.errors import UsageError
from autograder.common.text_files import read_text
from autograder.source.queries import imported_names
from autograder.staff.authoring.markers import BEGIN, starter_of
from autograder.staff.authoring.package_init import is_ours


def path_of(assignment: Assignment, module: str) -> Path:
    return assignment.folder / assignment.package / f"{module}.py"


def solutions(assignment: Assignment) -> dict[str, str]:
    """Every module of the package as it is written, with the parts first and in their order."""
    names = [part.name for part in assignment.description.part]
    for name in names:
        if not path_of(assignment, name).is_file():
            raise UsageError(f"The part {name} has no solution: write {path_of(assignment, name)}.")
    for path in assignment.files():
        inside = path.relative_to(assignment.folder).parts
        if inside[0] == assignment.package and (len(inside) > 2 or path.suffix != ".py"):
            raise UsageError(
                f"{path} would be left out: the package holds only .py files, in one folder. "
                f"Put a data file beside {FILE_NAME}, and name it in `files` there."
            )
        if inside[0] == assignment.package and path.stem not in names:
            names.append(path.stem)
    return {name: read_text(path_of(assignment, name).read_bytes()) for name in names}


def outline(assignment: Assignment) -> dict[str, Any]:
    sources, entries = solutions(assignment), {p.name: p for p in assignment.description.part}
    parts, homes, constants = {}, dict[str, str](), dict[str, int]()
    bases, named_values = {}, dict[str, int | float | str]()
    for name, source in sources.items():
        path = path_of(assignment, name)
        body = _starter_tree(source, path).body
        written = {node: todos for node in body if (todos := list(_todos(node)))}
        if name not in entries and BEGIN in source:
            line = source[: source.index(BEGIN)].count("\n") + 1
            raise UsageError(f"{path}, line {line}: {FILE_NAME} has no [[part]] called {name}.")
        if name in entries:
            if not written:
                raise UsageError(
                    f"{path}, line 1: this part has nothing to do. In a function, put {BEGIN} "
                    "above the lines that students are to write, and # END SOLUTION below them."
                )
            needs = {*entries[name].needs, *_earlier_imports(path, source, name, list(entries))}
            own = [each for node in written for each in syntax.bound_names(node)]
            given = [n.name for n in body if _is_public_definition(n) and n.name not in own]  # type: ignore[attr-defined]
            # A class says more about a renamed file than a function does.
            classes = [node.name for node in written if isinstance(node, ast.ClassDef)]
            parts[name] = [
                entries[name].points,
                [each for each in entries if each in needs],
                list(dict.fromkeys([*classes, *own, *given])),
                list(dict.fromkeys(todo for todos in written.values() for todo in todos)),
                given,
            ]
        for node in body if name != "__init__" else ():
            for each in syntax.bound_names(node):
                if not each.startswith("_"):
                    homes.setdefault(each, name)
        named_values |= syntax.constants(body)
        if name in entries:
            constants |= syntax.whole_number_constants(body)
            for node in written:
                if isinstance(node, ast.ClassDef):
                    bases[node.name] = ", ".join(map(ast.unparse, node.bases))
    return {
        "parts": parts,
        "given": _given(sources, list(entries)),
        "homes": homes,
        "bases": bases,
        "has_own_init": _is_authors_own(assignment, sources.get("__init__", "")),
        "constants": constants,
        "named_values": named_values,
    }


def _starter_tree(source: str, path: Path) -> ast.Module:
    if isinstance(tree := syntax.parse(source), SyntaxError):
        raise UsageError(f"{path}, line {tree.lineno or 1}: {type(tree).__name__}: {tree.msg}")
    starter = starter_of(source, str(path))
    functions = [node for node in ast.walk(tree) if isinstance(node, syntax.Function)]
    for number, line in enumerate(source.split("\n"), 1):
        if line.strip() == BEGIN:
            margin = line.index("#")
            if not any(
                each.lineno < number <= (each.end_lineno or 0) and each.col_offset < margin
                for each in functions
            ):
                raise UsageError(f"{path}, line {number}: this marker must be inside a function.")
    if isinstance(emptied := syntax.parse(starter), SyntaxError):
        raise UsageError(
            f"{path}, line {emptied.lineno or 1}: without the lines between the markers, this is "
            f"not Python: {emptied.msg}."
        )
    return emptied


def _todos(node: ast.stmt) -> Iterator[str]:
    for each in node.body if isinstance(node, ast.ClassDef) else [node]:
        if isinstance(each, syntax.Function) and "raise NotImplementedError" in ast.unparse(each):
            yield each.name


def _is_authors_own(assignment: Assignment, init: str) -> bool:
    has_code = not all(map(syntax.is_docstring, syntax.body_of(init)))
    return has_code and not is_ours(assignment.package, init)


def _is_public_definition(node: ast.stmt) -> bool:
    return isinstance(node, syntax.Function | ast.ClassDef) and not node.name.startswith("_")


def _earlier_imports(path: Path, source: str, part: str, parts: list[str]) -> set[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            later = imported_names(ast.unparse(node)) & {*parts[parts.index(part) + 1 :]}
            if later:
                raise UsageError(
                    f"{path}, line {node.lineno}: {part} imports {min(later)}, so it must come "
                    f"below that part in {FILE_NAME}."
                )
    return {*parts[: parts.index(part)]} & imported_names(source)


def _given(sources: dict[str, str], parts: list[str]) -> dict[str, list[str]]:
    """A module that just one part uses comes with that part. Others come with what they import."""
    given = {"__init__": list[str]()}
    for name in sources:
        if name not in parts and name != "__init__":
            users = [part for part in parts if name in imported_names(sources[part])]
            imported = [part for part in parts if part in imported_names(sources[name])]
            given[name] = users if len(users) == 1 else imported
    return given


def rules_of_each_part(assignment: Assignment) -> dict[str, str]:
    """A fingerprint of the code that decides what each part must do. Wording is no part of it."""
    sources, found = solutions(assignment), {}
    for part in assignment.parts:
        modules = assignment.with_upstream(part)
        modules += [name for name in assignment.given if name in imported_names(sources[part])]
        code = "\n".join(_code_only(sources.get(module, "")) for module in modules)
        found[part] = hashlib.sha256(code.encode()).hexdigest()[:12]
    return found


def _code_only(source: str) -> str:
    """By lines, so that it is the same in every version of Python."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and syntax.is_docstring(node):
            for number in range(node.lineno - 1, node.end_lineno or 0):
                lines[number] = ""
    code = (line.partition("  # ")[0].rstrip() for line in lines if line.strip()[:1] not in "#")
    return "\n".join(code)
