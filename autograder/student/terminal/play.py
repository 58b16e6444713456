"""`play`: hit or stand, on the student's own card, scoring and shuffle."""

import secrets
from argparse import Namespace

from autograder.common.escaping import one_line
from autograder.experiment.trial import NotReady, Trial
from autograder.experiment.twenty_one import Hand, table_after
from autograder.student.terminal.programs import workspace_to_run
from autograder.submission.locate import course_for, work_path


def run(options: Namespace) -> int:
    course = course_for(work_path(options.path), options.course)
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    try:
        with workspace_to_run(options.path, course, options.reference) as workspace:
            trial = workspace.trial("twentyone")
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
        table = table_after(trial, seed, moves)
        print(f"  House: {_text(table['house'])}\n  You:   {_text(table['you'])}")
        if table["ending"]:
            print(one_line(table["ending"]))
            return True
        move = _ask("[h]it, [s]tand or [q]uit", "hit", "stand", "quit")
        if move == "quit":
            return False
        moves.append(move)


def _text(hand: Hand) -> str:
    names = ", ".join(card[0] if card else "(face down)" for card in hand["cards"])
    return one_line(f"{names}  = {hand['score']}")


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
