"""`hint`: the next of a part's three hints."""

from argparse import Namespace

from autograder.hints import next_hint
from autograder.marking import mark
from autograder.report.terminal import first_to_fix
from autograder.submission import load_submission
from autograder.workplace import assigned_part, course_for, work_path


def run(options: Namespace) -> int:
    path = work_path(options.path)
    course = course_for(path, options.course)
    if options.part:
        part = assigned_part(options.part, course)
    elif found := first_to_fix(mark(load_submission(path), course)):
        part = found[0]
    else:
        print("All checks pass, so there is nothing to hint at.")
        return 0
    print(next_hint(part, path if path.is_dir() else path.parent))
    return 0
