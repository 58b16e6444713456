"""`hint`: the next hint for what is failing now."""

from argparse import Namespace

from autograder.feedback.hints import hint_now
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission import load_submission
from autograder.submission.locate import course_for, what_to_check


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.what, options.part, options.course, options.path)
    course, work = course_for(path, options.course), load_submission(path, bool(parts))
    with SubprocessRunner(course.limits) as runner:
        for part in parts or [""]:
            print(hint_now(work, course, runner, part, path if path.is_dir() else path.parent))
    return 0
