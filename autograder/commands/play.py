"""`play`: hit or stand, on the student's own card, scoring and shuffle."""

import secrets
from argparse import Namespace
from typing import Any

from autograder.commands.programs import program_to_run
from autograder.common.escaping import one_line
from autograder.experiment.trial import NotReady, Trial, open_ended_runner
from autograder.plugin import Lab, probe
from autograder.submission.locate import course_for, work_path


@probe
def replay(lab: Lab, seed: int, moves: list[str]) -> dict[str, Any]:
    """The table after these moves. Replaying from the seed leaves nothing to keep in the worker."""
    game = lab.TwentyOneGame(lab.chance.ordinary(seed))
    for move in moves:
        getattr(game, move)()

    def shown(cards: Any) -> str:
        return ", ".join(str(card) if card.is_face_up() else "(face down)" for card in cards)

    return {
        "house": f"{shown(game.get_house_cards())}  = {game.get_house_score()}",
        "you": f"{shown(game.get_player_cards())}  = {game.get_player_score()}",
        "is_over": bool(game.is_over()),
        "won": bool(game.player_wins()),
        "tied": game.get_player_score() == game.get_house_score(),
    }


def run(options: Namespace) -> int:
    course = course_for(work_path(options.path), options.course)
    program = program_to_run(options.path, course, options.reference)
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    try:
        with open_ended_runner(course.limits) as runner:
            trial = Trial(program, runner, "twentyone")
            while _one_game(trial, seed) and _ask("Again? [y]es or [n]o", "yes", "no") == "yes":
                seed += 1
    except NotReady as reason:
        print(reason)
        return 1
    return 0


def _one_game(trial: Trial, seed: int) -> bool:
    """False if the player left in the middle."""
    moves: list[str] = []
    print(f"\nGame {seed}")
    while True:
        table = trial.ask(replay, seed, moves, call="The game")
        print(f"  House: {one_line(table['house'])}\n  You:   {one_line(table['you'])}")
        if table["is_over"]:
            print("You win!" if table["won"] else "A tie." if table["tied"] else "The house wins.")
            return True
        move = _ask("[h]it, [s]tand or [q]uit", "hit", "stand", "quit")
        if move == "quit":
            return False
        moves.append(move)


def _ask(question: str, *choices: str) -> str:
    """The last choice is taken when the input ends."""
    while True:
        try:
            typed = input(f"{question}: ").strip().lower()
        except EOFError:
            print()
            return choices[-1]
        for choice in choices:
            if typed and choice.startswith(typed):
                return choice
