"""What the terminal and the notebook print alike."""

import secrets
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.escaping import counted, for_terminal, one_line
from autograder.student import handing_in
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.wording import hints, terminal
from autograder.wording.results import Result


def submit(path: Path, course: Course, out: Path | None = None) -> Result:
    with Workspace(load_submission(path, course.assignment), course) as workspace:
        made = workspace.submit(*handing_in.files_in(path, course))
        print(f"Wrote {one_line(str(handing_in.save(made, path, out)))}. It holds:")
        for name, contents in made.holds.items():
            if contents:
                print(f"  {one_line(name):<32} {', '.join(dict.fromkeys(contents))}")
        if others := sum(not contents for contents in made.holds.values()):
            print(f"  {counted(others, 'other file')} that you changed, kept safe but not marked")
        receipt = workspace.receipt(made)
    print(f"\nThe checks give this zip:\n{terminal.progress(receipt.result, view=receipt.view)}\n")
    for remark in receipt.remarks:
        print(one_line(remark))
    for warning in receipt.warnings:
        print(terminal.paint(f"Warning: {one_line(warning)}", "yellow"))
    print("Nothing has been sent: upload this zip where your course asks for it.")
    return receipt.result


def hint(
    workspace: Workspace,
    part: str,
    order: str,
    folder: Path,
    asked: int | None,
    commands: terminal.Commands,
) -> None:
    if order:
        print(hints.judgement_text(workspace.judge_order(part, order)))
    else:
        again = (
            "Ask again for the next."
            if commands.shows_files
            else "Run this cell again for the next."
        )
        print(hints.hints_text(workspace.hint(part, folder, asked), again, commands))


def play(workspace: Workspace, seed: int | None = None) -> None:
    """Round after round, for as long as the player likes."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    while _one_round(workspace, seed) and _ask("Again? ", "yes", "no") == "yes":
        seed += 1


def _one_round(workspace: Workspace, seed: int) -> bool:
    """False if the player left in the middle."""
    moves: list[str] = []
    print(f"\n{workspace.course.assignment.description.play.round} {seed}")
    while True:
        turn = workspace.play(seed, moves)
        print(for_terminal(turn.text))
        if not turn.moves:
            return True
        move = _ask("", *turn.moves, "quit")
        if move == "quit":
            return False
        moves.append(move)


def _ask(question: str, *choices: str) -> str:
    """The last choice is taken when the input ends."""
    *others, last = (f"[{choice[0]}]{choice[1:]}" for choice in choices)
    while True:
        try:
            typed = input(f"{question}{', '.join(others)} or {last}: ").strip().lower()
        except EOFError:
            print()
            return choices[-1]
        for choice in choices:
            if typed and choice.lower().startswith(typed):
                return choice
