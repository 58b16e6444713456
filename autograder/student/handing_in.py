"""The zip that is handed in. It is also a complete copy of all that the student changed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.assignment.parts import TESTS, WRITTEN
from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.common.text_files import write_atomically
from autograder.source.program import STUDENT_INIT, program_of
from autograder.student.handed_out import is_changed
from autograder.submission import Submission, members, release_record, submission_from
from autograder.submission.answers import UNNUMBERED
from autograder.submission.choose import NOT_MARKED, SUBMITTED
from autograder.submission.comparing import differing_modules
from autograder.submission.files import Files, is_clutter
from autograder.submission.own_tests import helpers_of, own_tests
from autograder.wording import messages
from autograder.wording.results import Result, checks_of
from autograder.wording.stages import StageView

_OURS = b"Made by cardlab submit."
_INSIDE_ARCHIVE = re.compile(f"({'|'.join(map(re.escape, members.SUFFIXES))})/.*", re.IGNORECASE)
_WORK_FOLDERS = ("my_tests", "warmups", "backups", NOT_MARKED)
_WORK_ENDINGS = (".py", ".ipynb", ".bak", ".txt", ".md")


class Zip(NamedTuple):
    data: bytes
    holds: dict[str, list[str]]  # Each file, with what is marked in it.

    def as_handed_in(self, course: Course) -> Submission:
        files = Files()
        files.add_data(SUBMITTED, self.data)
        files.content = {n.removeprefix(f"{SUBMITTED}/"): d for n, d in files.content.items()}
        return submission_from(Path(SUBMITTED).stem, files, course.assignment)


class Receipt(NamedTuple):
    result: Result
    remarks: list[str]
    warnings: list[str]
    view: StageView


def files_in(path: Path, course: Course) -> tuple[Callable[[str], bytes | None], list[str]]:
    """A reader for the files there, and the names of those that can be work on this lab."""
    folder = path if path.is_dir() else path.parent

    def read(name: str) -> bytes | None:
        return (folder / name).read_bytes() if (folder / name).is_file() else None

    if not path.is_dir():
        return read, []
    found = [*folder.glob("*.py"), *folder.glob("*.ipynb")]
    for name in (course.assignment.package, *_WORK_FOLDERS):
        found += [each for each in (folder / name).rglob("*") if each.suffix in _WORK_ENDINGS]
    inside = (each.relative_to(folder) for each in found if each.is_file())
    return read, sorted(each.as_posix() for each in inside if not any(map(is_clutter, each.parts)))


def make_zip(
    work: Submission, course: Course, read: Callable[[str], bytes | None], names: Sequence[str]
) -> Zip:
    holds = _marked_files(work, course, read)
    files = {name: read(name) or b"" for name in holds}
    parts = {course.path_of(part): part for part in course.assigned}
    # What an unpacked download left in that folder gives way to the file itself.
    for name in sorted(names, key=lambda name: not name.startswith(f"{NOT_MARKED}/")):
        data = read(name) or b""
        if name in holds or not is_changed(name, data, course):
            continue
        if name in parts:
            files[name], holds[name] = data, [parts[name]]
        else:
            place = f"{NOT_MARKED}/{name.removeprefix(f'{NOT_MARKED}/')}"
            files[place], holds[place] = data, []
    if not files:
        raise UsageError("There is nothing to hand in yet: no file has been changed.")
    files[release_record.FILE_NAME] = _release_of(work, course)
    return Zip(zipped(files, _OURS), holds)


def _release_of(work: Submission, course: Course) -> bytes:
    """The kit's own record comes first, since a cardlab of another release may be run in it."""
    record = release_record.record_of(course)
    record["rules"] |= work.release
    return release_record.as_file(record)


def save(made: Zip, path: Path, out: Path | None = None) -> Path:
    target = out or (path if path.is_dir() else path.parent) / SUBMITTED
    if target.exists() and not target.read_bytes().endswith(_OURS):
        raise UsageError(f"{target} exists and was not made by submit. Name another with --out.")
    write_atomically(target, made.data)
    return target


def receipt(
    work: Submission, handed_in: Submission, result: Result, view: StageView, course: Course
) -> Receipt:
    later = {p for s in view.later for p in s.parts} - {p for s in view.shown for p in s.parts}
    if WRITTEN in later:
        course = replace(course, question_points={})
    if TESTS in later:
        course = replace(course, tests_points=0)
    remarks = list(_answers_found(handed_in, course))
    if any(check["status"] == "waiting" for check in checks_of(result)):
        again = (
            "Grading may give more. A check that fails because of an earlier part is tried again, "
            "with that part correct."
        )
        remarks.insert(0, again)
    warnings = dict.fromkeys(_warnings(work, handed_in, course, result))
    return Receipt(result, remarks, list(warnings), view)


def _marked_files(
    work: Submission, course: Course, read: Callable[[str], bytes | None]
) -> dict[str, list[str]]:
    program = program_of(work, course)
    helpers = [n for n in work.modules if program.is_students(n) and n not in course.points]
    own_init = ["__init__"] if program.is_students(STUDENT_INIT) else []
    started = filter(program.is_started, course.assigned)
    tests = [*own_tests(work), *helpers_of(own_tests(work), work)]
    wanted = {"answers", "data", "experiment", *started, *helpers, *own_init, *tests}
    holds: dict[str, list[str]] = {}
    for what, name in work.paths:
        if what in wanted:  # Work inside an archive goes in as that archive.
            file = name if read(name) is not None else _INSIDE_ARCHIVE.sub(r"\1", name)
            holds.setdefault(file, []).append(what)
    return holds


def _answers_found(handed_in: Submission, course: Course) -> Iterator[str]:
    for number in course.questions:
        if words := handed_in.answers.get(number, "").split():
            start = " ".join([*words[:8], "..."] if len(words) > 8 else words)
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
    checked = [part["name"] for part in result["parts"]]
    if to_do := [part for part in checked if not program.is_started(part)]:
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
