"""What the terminal and the notebook print when something has been finished."""

from autograder.common.escaping import counted
from autograder.student.workspace import Workspace
from autograder.wording import terminal
from autograder.wording.achievements import Achievement
from autograder.wording.report import Report
from autograder.wording.reviews import review_text


def achieved(achievement: Achievement) -> None:
    if achievement.text:
        print(terminal.paint(terminal.paragraphs([achievement.text]), "green"), flush=True)


def what_to_do_with(workspace: Workspace, report: Report, commands: terminal.Commands) -> None:
    """The review and the quiz, for what has just been finished."""
    if not (parts := workspace.achievement(report).parts):
        return
    review = workspace.review(parts)
    if review and terminal.first_to_fix(report.result):  # The next task stays on the screen.
        ideas, command = counted(len(review), "idea"), commands.hint.format(parts[-1])
        print(f"\nFor {ideas} to make {parts[-1]} clearer, run: {command}")
    elif review:
        print(f"\n{review_text(review)}\n")
    else:
        print()
    print(f"To test your understanding, run: {commands.quiz.format(parts[-1])}", flush=True)
