"""`hint`: the next of a part's hints."""

from argparse import Namespace

from autograder.feedback.hints import next_hint
from autograder.feedback.marking import examine
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission import load_submission
from autograder.submission.locate import course_for, what_to_check


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    if not parts:
        course, work = course_for(path, options.course), load_submission(path)
        with SubprocessRunner(course.limits) as runner:
            verdicts = examine(work, course, runner).verdicts
        parts = [check.part for check, verdict in verdicts.items() if not verdict.is_settled][:1]
    for part in parts:
        print(next_hint(part, path if path.is_dir() else path.parent))
    if not parts:
        print("All checks pass, so there is nothing to hint at.")
    return 0
