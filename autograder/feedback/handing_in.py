"""Zip just the student's work, then grade that zip and show what it holds."""

import re
from collections.abc import Iterator
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.escaping import counted, one_line
from autograder.common.text_files import write_atomically
from autograder.feedback import messages, terminal
from autograder.feedback.marking import examine, render
from autograder.feedback.results import Result, checks_of
from autograder.sandbox.runner import Runner
from autograder.source.program import STUDENT_INIT, program_of
from autograder.submission import Submission, load_submission, members
from autograder.submission.answers import UNNUMBERED
from autograder.submission.choose import SUBMITTED
from autograder.submission.comparing import differing_modules
from autograder.submission.own_tests import helpers_of, own_tests

_OURS = b"Made by cardlab submit."
_INSIDE_ARCHIVE = re.compile(f"({'|'.join(map(re.escape, members.SUFFIXES))})/.*", re.IGNORECASE)


def submit(path: Path, course: Course, runner: Runner, out: Path | None = None) -> Result:
    """Prints what it does."""
    return report(*write_zip(path, course, out), course, runner)


def write_zip(path: Path, course: Course, out: Path | None = None) -> tuple[Submission, Path]:
    work, folder = load_submission(path), path if path.is_dir() else path.parent
    target = out or folder / SUBMITTED
    if target.exists() and not target.read_bytes().endswith(_OURS):
        raise UsageError(f"{target} exists and was not made by submit. Name another with --out.")
    holds = _files_to_hand_in(work, course, folder)
    if not holds:
        raise UsageError(f"There is nothing to hand in yet: no part in {path} is started.")
    write_atomically(target, zipped({name: (folder / name).read_bytes() for name in holds}, _OURS))
    print(f"Wrote {one_line(str(target))}. It holds:")
    for name, contents in holds.items():
        print(f"  {one_line(name):<32} {', '.join(dict.fromkeys(contents))}")
    return work, target


def report(work: Submission, target: Path, course: Course, runner: Runner) -> Result:
    handed_in = load_submission(target, may_be_empty=True)
    result = render(handed_in, course, examine(handed_in, course, runner), runner.incidents)
    print(f"\nThe checks give this zip:\n{terminal.progress(result)}\n")
    if any(check["status"] == "waiting" for check in checks_of(result)):
        print("Grading may give more: it tries a waiting part again, on correct earlier parts.")
    for line in _answers_found(handed_in, course):
        print(one_line(line))
    for warning in dict.fromkeys(_warnings(work, handed_in, course, result)):
        print(terminal.paint(f"Warning: {one_line(warning)}", "yellow"))
    print("Nothing has been sent: upload this zip where your course asks for it.")
    return result


def _files_to_hand_in(work: Submission, course: Course, folder: Path) -> dict[str, list[str]]:
    """Starters, provided parts and stray files are not the student's work."""
    program = program_of(work, course)
    helpers = [n for n in work.modules if program.is_students(n) and n not in course.points]
    own_init = ["__init__"] if program.is_students(STUDENT_INIT) else []
    started = filter(program.is_started, course.assigned)
    tests = [*own_tests(work), *helpers_of(own_tests(work), work)]
    wanted = {"answers", "data", "experiment", *started, *helpers, *own_init, *tests}
    holds: dict[str, list[str]] = {}
    for what, name in work.paths:
        if what in wanted:  # Work inside an archive goes in as that archive.
            file = name if (folder / name).is_file() else _INSIDE_ARCHIVE.sub(r"\1", name)
            holds.setdefault(file, []).append(what)
    return holds


def _answers_found(handed_in: Submission, course: Course) -> Iterator[str]:
    for number in course.questions:
        if words := handed_in.answers.get(number, "").split():
            start = " ".join(words[:8]) + " ..." * (len(words) > 8)
            yield f"Answer {number}, {counted(len(words), 'word')}: {start}"
    if unanswered := ", ".join(str(n) for n in course.questions if n not in handed_in.answers):
        if UNNUMBERED in handed_in.answers:
            yield f"Some text is under no question. No numbered answer was found for: {unanswered}."
        else:
            yield f"No written answer yet for: {unanswered}."


def _warnings(
    work: Submission, handed_in: Submission, course: Course, result: Result
) -> Iterator[str]:
    program = program_of(handed_in, course)
    if to_do := [part for part in course.assigned if not program.is_started(part)]:
        yield f"Not started: {', '.join(to_do)}."
    for part in course.assigned:
        if error := program.syntax_error(part):
            note = messages.syntax_note(program, part, error)
            yield f"{part} has a syntax error, so none of it can run. {note}"
    untested = [part for part in course.tested if f"test_{part}" not in own_tests(handed_in)]
    if course.tests_points and untested:
        yield f"Your own tests earn marks, and you have written none for: {', '.join(untested)}."
    for part in differing_modules(work, handed_in, course.assigned):
        yield f"the zip's {part} is not the one that `check` uses. Keep just one copy of it."
    for name in (
        name for what, name in work.paths if what == "perhaps answers" and course.questions
    ):
        yield f"{name} was left out. If it holds answers, put the word answers in its name."
    yield from (*work.attention, *result["notes"])
