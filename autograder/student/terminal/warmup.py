"""`warmup`: check one of the lessons' small exercises, or list them."""

from argparse import Namespace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.lessons import warm_ups
from autograder.common.errors import UsageError
from autograder.common.installation import COMMAND
from autograder.common.text_files import read_text
from autograder.student.terminal.programs import course_to_run
from autograder.student.workspace import Workspace
from autograder.submission import Submission
from autograder.submission.candidates import LONGEST_SOURCE
from autograder.submission.locate import work_path
from autograder.wording import terminal
from autograder.wording.report import Report
from autograder.wording.warm_ups import warm_up_named, warm_up_text


def run(options: Namespace) -> int:
    folder = work_path(options.path)
    course = course_to_run(folder, options)
    if options.name is None:
        print(f"Warm-ups earn no marks. Edit one in warmups/, and run `{COMMAND} warmup NAME`.\n")
        for name, warm_up in warm_ups(course).items():
            print(f"  {name:<14}{warm_up.summary}")
        return 0
    result = report_on(options.name, folder, course).result
    print(warm_up_text(result, terminal.IN_TERMINAL))
    return int(terminal.first_to_fix(result) is not None)


def report_on(name: str, folder: Path, course: Course) -> Report:
    warm_up = warm_up_named(name, course)
    path = folder / "warmups" / f"{warm_up.name}.py"
    if path.stat().st_size > LONGEST_SOURCE:
        raise UsageError(f"{path} is over {LONGEST_SOURCE // 1000} kB.")
    with Workspace(Submission("you", course.assignment), course) as workspace:
        return workspace.warm_up(name, read_text(path.read_bytes()), path.name)
