"""`submit`: zip just the student's work, and show what is in it."""

from argparse import Namespace

from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.source.program import program_of
from autograder.submission import load_submission
from autograder.submission.choose import SUBMITTED
from autograder.submission.locate import course_for, work_path

_OURS = b"Made by cardlab submit."


def run(options: Namespace) -> int:
    path = work_path(options.path)
    course, submission = course_for(path, options.course), load_submission(path)
    folder, program = path if path.is_dir() else path.parent, program_of(submission, course)
    target = options.out or folder / SUBMITTED
    if target.exists() and not target.read_bytes().endswith(_OURS):
        raise UsageError(f"{target} exists and was not made by submit. Name another with --out.")

    # Starters, provided parts and stray files are not the student's work.
    started = [part for part in course.assigned if program.is_started(part)]
    helpers = [name for name in program.sources if name not in course.points]
    wanted = {"answers", *started, *filter(program.is_students, helpers)}
    holds: dict[str, list[str]] = {}
    for what, name in submission.paths:
        if what in wanted:
            # Work inside a zip goes in as that zip.
            holds.setdefault("".join(name.partition(".zip")[:2]), []).append(what)
    if not holds:
        raise UsageError(f"There is nothing to hand in yet: no part in {path} is started.")
    files = {name: (folder / name).read_bytes() for name in holds}
    write_atomically(target, zipped(files, _OURS))

    print(f"Wrote {one_line(str(target))}. It holds:")
    for name, contents in holds.items():
        print(f"  {one_line(name):<32} {', '.join(dict.fromkeys(contents))}")
    if to_do := [part for part in course.assigned if part not in started]:
        print(f"Not started: {', '.join(to_do)}.")
    if unanswered := [str(n) for n in course.questions if n not in submission.answers]:
        print(f"No written answer yet for: {', '.join(unanswered)}.")
    for note in submission.attention:
        print(f"Note: {one_line(note)}")
    print("Nothing has been sent: upload this zip where your course asks for it.")
    return 0
