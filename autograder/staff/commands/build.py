"""`build`: regenerate what is committed but derived: assignments/ and the public tables."""

import json
from argparse import Namespace
from pathlib import Path

from autograder.assignment.catalogue import TABLES
from autograder.assignment.course import Course
from autograder.assignment.resources import DATA, PACKAGE
from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.grading.check_run import HiddenCases
from autograder.staff.cases import public_cases
from autograder.staff.cases.constants import constants
from autograder.staff.release.handout import given_lines, printed_matter, starter_files
from autograder.submission import load_submission

ASSIGNMENTS = DATA / "assignments"


def generated() -> dict[Path, bytes]:
    files = {ASSIGNMENTS / name: data for name, data in starter_files(Course(), False).items()}
    others: HiddenCases = {
        "constants": constants(),
        "questions": printed_matter(),
        "starters": given_lines(),
    }
    for part, tables in (public_cases() | others).items():
        rows = (f'"{name}":{json.dumps(t, separators=(",", ":"))}' for name, t in tables.items())
        files[TABLES / f"{part}.json"] = ("{\n" + ",\n".join(rows) + "\n}\n").encode()
    return files


def run(options: Namespace) -> int:
    if PACKAGE.parent != DATA:
        raise UsageError("build works in a checkout of cardlab, installed with pip install -e.")
    stale = {
        path: data
        for path, data in generated().items()
        if not path.exists() or path.read_bytes() != data
    }
    if not options.check and not options.force and (ASSIGNMENTS / "blackjack").exists():
        work = load_submission(ASSIGNMENTS)
        edited = {name for what, name in work.paths if what == "answers" or what in Course().points}
        if at_risk := sorted(name for name in edited if ASSIGNMENTS / name in stale):
            raise UsageError(f"assignments/{at_risk[0]} has work in it. --force discards that.")
    for path, data in stale.items():
        print(f"{'Out of date:' if options.check else 'Wrote'} {path.relative_to(DATA).as_posix()}")
        if not options.check:
            write_atomically(path, data)
    return int(options.check and bool(stale))
