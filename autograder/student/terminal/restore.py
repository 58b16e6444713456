"""`restore`: put a part's starter back, after saving the student's version."""

from argparse import Namespace
from itertools import count

from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.text_files import read_text, write_atomically
from autograder.submission import load_submission
from autograder.submission.locate import assigned_part, course_for, work_path


def run(options: Namespace) -> int:
    folder = work_path(options.path)
    course = course_for(folder, options.course)
    part = assigned_part(options.part, course)
    if not (folder / (package := course.assignment.package)).is_dir():
        raise UsageError(f"There is no folder {package} here. Run this in your kit's folder.")
    path, fresh = folder / course.path_of(part), course.starter(part)
    old = path.read_bytes() if path.exists() else b""
    if old and read_text(old) == fresh:
        print(f"{path} is the starter already.")
    else:
        if old:  # With this ending, no grader takes it for Python.
            names = (folder / "backups" / f"{part}-{number}.py.bak" for number in count(1))
            write_atomically(backup := next(name for name in names if not name.exists()), old)
            print(f"Your version is saved as {backup}. Any editor opens it, and it is not graded.")
        write_atomically(path, fresh)
        print(f"{path} is the starter again.")
    for name in (
        name for what, name in load_submission(folder, course.assignment).paths if what == part
    ):
        print(
            one_line(f"{name} also holds work on {part}. That was left alone, and is graded now.")
        )
    return 0
