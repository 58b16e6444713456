"""A failing call, as a whole program that the student can paste and run."""

import ast

from autograder.assignment.folder import Assignment
from autograder.checking.replay import Replay
from autograder.common import syntax
from autograder.source.queries import called_name

_STANDARD = {"random": "import random", "Path": "from pathlib import Path"}


def runnable(replay: Replay, assignment: Assignment) -> str:
    body, lines = syntax.body_of(replay.code), replay.code.split("\n")
    if not body:
        return replay.code
    names = {node.id for top in body for node in ast.walk(top) if isinstance(node, ast.Name)}
    imports = [line for name, line in _STANDARD.items() if name in names]
    homes, wanted = assignment.homes, dict[str, list[str]]()
    for name in sorted(names & homes.keys()):
        # Our __init__.py offers every public name that is not also a module's.
        is_apart = name in homes.values() or assignment.table("outline")["has_own_init"]
        module = f"{assignment.package}.{homes[name]}" if is_apart else assignment.package
        wanted.setdefault(module, []).append(name)
    imports += [f"from {module} import {', '.join(each)}" for module, each in wanted.items()]
    last = body[-1].value if isinstance(body[-1], ast.Expr) and not body[-1].col_offset else None
    afterwards = assignment.description.traces.afterwards.get(called_name(last), "")
    if "CALL" in afterwards:
        lines[-1] = f"print({afterwards.replace('CALL', lines[-1])})"
    elif afterwards:  # The call returns nothing, so show what it has changed.
        lines.append(f"print({afterwards})")
    elif last:  # So that what it returns can be told from what it prints.
        value = ast.unparse(last) if isinstance(last, ast.Tuple) else lines[-1]
        lines[-1] = f'print("It returns", repr({value}))'
    return "\n".join(["; ".join(imports), *lines]).lstrip("\n")
