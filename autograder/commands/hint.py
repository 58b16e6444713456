"""`hint`: the next of a part's hints."""

from argparse import Namespace

from autograder.feedback.hints import next_hint
from autograder.feedback.marking import check_submission
from autograder.feedback.terminal import first_to_fix
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission import load_submission
from autograder.submission.locate import assigned_part, course_for, work_path


def run(options: Namespace) -> int:
    path = work_path(options.path)
    course = course_for(path, options.course)
    if options.part:
        part = assigned_part(options.part, course)
    else:
        with SubprocessRunner(course.limits) as runner:
            found = first_to_fix(check_submission(load_submission(path), course, runner))
        if found is None:
            print("All checks pass, so there is nothing to hint at.")
            return 0
        part = found[0]
    print(next_hint(part, path if path.is_dir() else path.parent))
    return 0
