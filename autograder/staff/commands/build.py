"""`build`: regenerate what is committed but derived: assignments/ and the public tables."""

import json
from argparse import Namespace
from pathlib import Path

from autograder.assignment import catalogue
from autograder.assignment.catalogue import TABLES
from autograder.assignment.course import Course
from autograder.assignment.resources import DATA, PACKAGE
from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.grading.check_run import HiddenCases
from autograder.staff.cases import public_cases
from autograder.staff.cases.constants import constants
from autograder.staff.marks.questions import LESSON
from autograder.staff.release.exercises import example_test_table, warm_up_table
from autograder.staff.release.handout import given_lines, printed_matter, starter_files
from autograder.staff.release.lesson_checks import check_examples
from autograder.staff.release.lessons import contents, lesson_code, lessons
from autograder.submission import load_submission
from autograder.submission.own_tests import own_tests

ASSIGNMENTS = DATA / "assignments"


def tables() -> dict[Path, bytes]:
    others: HiddenCases = {
        "constants": constants(),
        "questions": printed_matter(),
        "starters": given_lines(),
        "lessons": contents(),
        "lesson_code": lesson_code(),
        "warm_ups": warm_up_table(),
        "example_tests": example_test_table(),
        "kit_files": {
            path.name: path.read_text("utf-8") for path in sorted(LESSON.glob("kit/*.py"))
        },
    }
    files = {}
    for part, each in (public_cases() | others).items():
        rows = (f'"{name}":{json.dumps(t, separators=(",", ":"))}' for name, t in each.items())
        files[TABLES / f"{part}.json"] = ("{\n" + ",\n".join(rows) + "\n}\n").encode()
    return files


def generated() -> dict[Path, bytes]:
    """This reads the tables."""
    return {ASSIGNMENTS / name: data for name, data in starter_files(Course(), False).items()}


def run(options: Namespace) -> int:
    if PACKAGE.parent != DATA:
        raise UsageError("build works in a checkout of cardlab, installed with pip install -e.")
    check_examples(lessons(Course(), "files", ""))
    _write(stale_tables := _stale(tables()), options.check)
    if stale_tables and options.check:
        return 1
    catalogue.public_cases.cache_clear()
    stale = _stale(generated())
    if not options.check and not options.force and (ASSIGNMENTS / "blackjack").exists():
        work = load_submission(ASSIGNMENTS)
        worked_on = {"answers", *Course().points, *own_tests(work)}
        edited = {name for what, name in work.paths if what in worked_on}
        if at_risk := sorted(name for name in edited if ASSIGNMENTS / name in stale):
            raise UsageError(f"assignments/{at_risk[0]} has work in it. --force discards that.")
    _write(stale, options.check)
    return int(options.check and bool(stale))


def _stale(files: dict[Path, bytes]) -> dict[Path, bytes]:
    return {p: data for p, data in files.items() if not p.exists() or p.read_bytes() != data}


def _write(files: dict[Path, bytes], only_say: bool) -> None:
    for path, data in files.items():
        print(f"{'Out of date:' if only_say else 'Wrote'} {path.relative_to(DATA).as_posix()}")
        if not only_say:
            write_atomically(path, data)
