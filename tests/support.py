"""What the tests share. Every student in them is invented."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from autograder.assignment.course import Limits
from autograder.common.archives import zipped
from autograder.sandbox.confinement import new_runner
from autograder.staff.grade.follow_through import grade_submission
from autograder.staff.release.kit import write_files
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from autograder.wording.marking import check_submission
from autograder.wording.results import checks_of
from corpus import REFERENCE
from shared.default_lab import course_with, starter, work_of

ROOT = Path(__file__).parent.parent
FULL_MARKS = sum(course_with().points.values())
QUICK = course_with(limits=Limits(cpu_seconds=0.5, wait_seconds=1))
# The Java lab's three parts: enough for tests that are not about the checks themselves.
SMALL = '[parts]\nassigned = ["card", "scoring", "twentyone"]\n[points]\nwritten = 5\n'


def unavailable(reason):
    """CI installs all that the tests need, so there it is a failure."""
    (pytest.fail if os.environ.get("CARDLAB_TEST_EVERYTHING") else pytest.skip)(reason)


def changed(part, old, new):
    assert old in REFERENCE[part]
    return {part: REFERENCE[part].replace(old, new)}


def score_does(statements):
    """A get_score that first runs these statements, for the one hand of two whole packs."""
    body = "".join(f"        {line}\n" for line in statements.splitlines())
    return changed("scoring", "    total = 0\n", f"    if len(hand) > 100:\n{body}    total = 0\n")


def slow_leak(clock, seconds):
    """Statements that keep one more megabyte each time that these seconds pass."""
    return (
        f"from time import {clock} as now\n"
        "kept = []\n"
        "while True:\n"
        f"    end = now() + {seconds}\n"
        "    kept.append(b'x' * 10**6)\n"
        "    while now() < end: pass"
    )


def mark(submission, course, parts=()):
    """The result that a student sees."""
    with new_runner(course.limits) as runner:
        return check_submission(submission, course, runner, parts)


def grade(submission, course, parts=()):
    """The result that staff get."""
    with new_runner(course.limits) as runner:
        return grade_submission(submission, course, runner, parts)


def graded(changes=None, course=QUICK, parts=()):
    return grade(work_of("invented", REFERENCE | (changes or {})), course, parts)


def failures(result):
    return {check["id"]: check for check in checks_of(result) if check["status"] != "passed"}


def scores(result):
    return {part["name"]: part["score"] for part in result["parts"]}


def module_files(changes=None, prefix="blackjack/"):
    modules = REFERENCE | (changes or {})
    return {f"{prefix}{name}.py": text.encode() for name, text in modules.items() if text}


def work_zip(changes=None):
    return zipped(module_files(changes))


def notebook_files(modules=REFERENCE, answers=None):
    books = notebooks(
        course_with(),
        "cardlab",
        lambda part: modules.get(part) or starter(part),
        lambda number: (answers or {}).get(number, "YOUR ANSWER HERE"),
    )
    return {name: notebook_bytes(book) for name, book in books.items()}


def written(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    write_files(folder, {n: d.encode() if isinstance(d, str) else d for n, d in files.items()})
    return folder


def run(*command, cwd=None, python=sys.executable, expect=0, **options):
    """Run `python -m ...` as a user would."""
    arguments = [str(python), "-m", *map(str, command)]
    done = subprocess.run(
        arguments, cwd=cwd, capture_output=True, encoding="utf-8", timeout=900, **options
    )
    assert done.returncode == expect, done.stdout[-3000:] + done.stderr[-1500:]
    return done


def results_in(out):
    stored = json.loads((out / "results.json").read_bytes())
    return {result["student"]: result for result in stored["submissions"]}


def checkout_copy(folder):
    """A copy of the project to change. `run("autograder", cwd=folder)` then uses it."""
    for name in ("autograder", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "cards.txt", folder)
    return folder


def append(path, text):
    path.write_text(f"{path.read_text('utf-8')}\n{text}", "utf-8")


def unzipped(archive, folder):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder


def graded_folder(cardlab, folder, files, parts=("card",)):
    """The result of a class whose one student, ada, handed in these files."""
    course = f"[parts]\nassigned = {json.dumps(parts)}\n[points]\nwritten = 5\n"
    written(written(folder, {"course.toml": course}) / "class/ada", files)
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    return results_in(folder / "out")["ada"]


def notebook(*sources, counts=None):
    cells = [
        {"cell_type": "code", "source": source, "execution_count": count}
        for source, count in zip(sources, counts or [None] * len(sources), strict=True)
    ]
    return json.dumps({"cells": cells})


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def environment(folder, *requirements, python=sys.executable):
    run("venv", folder, python=python)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run("pip", "install", "--quiet", *requirements, python=python)
    return python
