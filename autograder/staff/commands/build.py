"""`build`: regenerate what a checkout of cardlab commits, but derives from solutions/."""

from argparse import Namespace
from pathlib import Path

from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.common.installation import DATA, PACKAGE
from autograder.common.text_files import write_atomically
from autograder.staff.authoring.outline import path_of
from autograder.staff.release.handout import starter_files
from autograder.staff.release.lesson_checks import check_examples
from autograder.staff.release.lessons import lessons
from autograder.submission import load_submission
from autograder.submission.own_tests import own_tests

ASSIGNMENTS = DATA / "assignments"


def generated(course: Course) -> dict[Path, bytes]:
    files = {ASSIGNMENTS / name: data for name, data in starter_files(course, False).items()}
    init = path_of(course.assignment, "__init__")
    files[init] = course.given_modules()["__init__"].encode()
    return files | {DATA / name: data for name, data in course.assignment.data.items()}


def run(options: Namespace) -> int:
    if PACKAGE.parent != DATA:
        raise UsageError("build works in a checkout of cardlab, installed with pip install -e.")
    course = default_course(Assignment.load())
    check_examples(course.assignment, lessons(course, "files", ""))
    stale = {
        path: data
        for path, data in generated(course).items()
        if not path.exists() or path.read_bytes() != data
    }
    if not options.check and not options.force and ASSIGNMENTS.exists():
        work = load_submission(ASSIGNMENTS, course.assignment, may_be_empty=True)
        worked_on = {"answers", *course.points, *own_tests(work)}
        edited = {name for what, name in work.paths if what in worked_on}
        if at_risk := sorted(name for name in edited if ASSIGNMENTS / name in stale):
            raise UsageError(f"assignments/{at_risk[0]} has work in it. --force discards that.")
    for path, data in stale.items():
        print(f"{'Out of date:' if options.check else 'Wrote'} {path.relative_to(DATA).as_posix()}")
        if not options.check:
            write_atomically(path, data)
    return int(options.check and bool(stale))
