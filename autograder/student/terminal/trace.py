"""`trace`: step through the first failing call, or through a call of the student's own."""

from argparse import Namespace
from os.path import exists

from autograder.assignment.lessons import warm_ups
from autograder.feedback.tracing import trace_of
from autograder.student.terminal.warmup import report_on
from autograder.student.workspace import Workspace
from autograder.submission import load_submission
from autograder.submission.locate import course_for, part_meant, what_to_check, work_path


def run(options: Namespace) -> int:
    what = options.what or ""
    folder = work_path(options.path)
    if what in warm_ups(course := course_for(folder, options.course)):
        print(trace_of(report_on(what, folder, course)))
        return 0
    is_code = (
        bool(what)
        and not part_meant(what)
        and not what.replace(".", "").isidentifier()
        and not exists(what)
    )
    path, parts = what_to_check(
        None if is_code else options.what, options.part, options.course, options.path
    )
    course, work = course_for(path, options.course), load_submission(path)
    with Workspace(work, course) as workspace:
        print(workspace.trace_code(what) if is_code else workspace.trace(parts))
    return 0
