"""A failing call, as a whole program that the student can paste and run."""

import ast

from autograder.assignment.parts import HOME_OF
from autograder.common import syntax
from autograder.grading.replay import Replay
from autograder.source.queries import called_name

_STANDARD = {"random": "import random", "Path": "from pathlib import Path"}
# What to look at, after a call that returns nothing.
_AFTERWARDS = {
    "shuffle_deck": "cards", "simple_shuffle": "list(deck)", "fisher_yates_shuffle": "list(deck)",
    "combine": "list(deck), list(other)", "play_player": "list(game.player)",
    "play_dealer": "list(game.dealer)", "play": "game.player_wins, game.dealer_wins, game.ties",
}  # fmt: skip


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
    last = body[-1].value if isinstance(body[-1], ast.Expr) and not body[-1].col_offset else None
    called = called_name(last)
    if called in _AFTERWARDS:
        lines.append(f"print({_AFTERWARDS[called]})")
    elif called.startswith("read_"):
        lines[-1] = f"print(list({lines[-1]}))"
    elif called == "play_session":
        lines[-1] = f"print({lines[-1]}, list(game.player), list(game.dealer))"
    elif last:  # So that what it returns can be told from what it prints.
        value = ast.unparse(last) if isinstance(last, ast.Tuple) else lines[-1]
        lines[-1] = f'print("It returns", repr({value}))'
    return "\n".join([*["; ".join(imports)] * bool(imports), *lines])
