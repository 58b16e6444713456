"""A failing call, as a whole program that the student can paste and run."""

import ast

from autograder.assignment.parts import HOME_OF
from autograder.common import syntax
from autograder.grading.replay import Replay

_STANDARD = {"random": "import random", "Path": "from pathlib import Path"}


def runnable(replay: Replay) -> str:
    body, lines = syntax.body_of(replay.code), replay.code.split("\n")
    if not body:
        return replay.code
    names = {node.id for top in body for node in ast.walk(top) if isinstance(node, ast.Name)}
    imports = [line for name, line in _STANDARD.items() if name in names]
    # The package cannot export a function that has its module's name.
    apart = [name for name, home in HOME_OF.items() if name == home and name in names]
    imports += [f"from blackjack.{name} import {name}" for name in apart]
    if ours := sorted(names & HOME_OF.keys() - {*apart}):
        imports.append(f"from blackjack import {', '.join(ours)}")
    changed = [name for name in ("cards", "deck") if name in names and "game" not in names]
    is_alone = isinstance(body[-1], ast.Expr) and body[-1].col_offset == 0
    if is_alone and changed and any(word in lines[-1] for word in ("shuffle", "combine")):
        lines.append(f"print(list({changed[0]}))")
    elif is_alone and (replay.result != "None" or not replay.printed):
        lines[-1] = f"print({lines[-1]})"
    return "\n".join([*["; ".join(imports)] * bool(imports), *lines])
