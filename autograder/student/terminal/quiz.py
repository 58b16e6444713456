"""`quiz`: questions about the student's own code, once it passes."""

import sys
from argparse import Namespace

from autograder.student.asking import take_quiz
from autograder.student.terminal.programs import course_to_run
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import what_to_check
from autograder.wording.terminal import IN_TERMINAL


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    course = course_to_run(path, options)
    with Workspace(load_submission(path, course.assignment), course) as workspace:
        for part in parts or [""]:
            quiz = workspace.quiz(part, options.set)
            more = f"{IN_TERMINAL.quiz.format(quiz.part)} --set {options.set + 1}"
            take_quiz(quiz, more, can_pause=sys.stdin.isatty())
    return 0
