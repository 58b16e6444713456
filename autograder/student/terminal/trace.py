"""`trace`: step through the first failing call, or through a call of the student's own."""

from argparse import Namespace
from os.path import exists

from autograder.assignment.lessons import warm_ups
from autograder.student.terminal.programs import course_to_run
from autograder.student.terminal.warmup import report_on
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import part_meant, what_to_check, work_path
from autograder.wording.tracing import trace_of


def run(options: Namespace) -> int:
    what = options.what or ""
    folder = work_path(options.path)
    if what in warm_ups(course := course_to_run(folder, options)):
        print(trace_of(report_on(what, folder, course)))
        return 0
    is_code = (
        bool(what)
        and not part_meant(what, course.assignment)
        and not what.replace(".", "").isidentifier()
        and not exists(what)
    )
    path, parts = what_to_check(
        None if is_code else options.what, options.part, options.course, options.path
    )
    course = course_to_run(path, options)
    work = load_submission(path, course.assignment)
    with Workspace(work, course) as workspace:
        print(workspace.trace_code(what) if is_code else workspace.trace(parts))
    return 0
