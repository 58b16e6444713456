"""The assignment's game and activities, with their pictures as shapes for the page to draw."""

import ast
from typing import Any

from autograder.activities.activity import activities_of
from autograder.activities.picture import Picture
from autograder.common import syntax
from autograder.common.errors import UsageError, suggestion
from autograder.student.browser import replies
from autograder.student.browser.work import Texts, as_bytes, course, workspace_of


def play(files: Texts, seed: int, moves: list[str]) -> replies.Turn:
    turn = workspace_of(as_bytes(files)).play(seed, moves)
    return {"text": turn.text, "moves": turn.moves, "picture": _plain(turn.picture)}


def activity(files: Texts, code: str) -> replies.Shown:
    activities = activities_of(course().assignment)
    if (call := _call_in(code)) is None:
        like = "".join(f", such as {each.example}" for each in list(activities.values())[:1])
        raise UsageError(f"Write one call, with plain values{like}.")
    name, arguments, options = call
    if name not in activities:
        raise UsageError(f"There is nothing called {name} here. {suggestion(name, activities)}")
    shown = activities[name](workspace_of(as_bytes(files)).for_activities(), *arguments, **options)
    return {"text": shown.text, "picture": _plain(shown.picture)}


def _plain(picture: Picture | None) -> dict[str, Any] | None:
    return vars(picture) if picture else None


def _call_in(code: str) -> tuple[str, list[Any], dict[str, Any]] | None:
    match syntax.body_of(code.strip()):
        case [ast.Expr(ast.Call(ast.Name(name), arguments, keywords))]:
            try:
                options = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                return name, [*map(ast.literal_eval, arguments)], options
            except (TypeError, ValueError):
                pass
    return None
