"""Grades one student's stored hand-in, unless its result is stored already."""

import hashlib
import os
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.assignment.course import Course, Deadline
from autograder.checking.inquiry import Inquiry
from autograder.checking.verdicts import OurFault, Verdict
from autograder.common.errors import UsageError
from autograder.common.installation import PACKAGE
from autograder.common.text_files import write_atomically
from autograder.sandbox import confinement, process
from autograder.sandbox.runner import Incidents
from autograder.source.program import program_of
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Record
from autograder.staff.grade.follow_through import grade_submission
from autograder.staff.grade.marking_tests import checks_of_tests
from autograder.staff.grade.resubmissions import started_parts, with_earlier_work
from autograder.staff.identity import page_name
from autograder.staff.intake import submission_in
from autograder.staff.ledger.actions import checksum
from autograder.staff.marks.basis import code_checksum, module_checksums
from autograder.staff.pages.pages import code_page, own_modules
from autograder.staff.similarity import Pieces, pieces_of
from autograder.submission import Submission
from autograder.submission.flags import NO_CODE
from autograder.wording.marking import assigned_checks, render
from autograder.wording.results import Result, has_error

_SAFE_TO_OPEN = (
    ".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".png", ".jpg", ".jpeg", ".heic",
    ".gif", ".webp",
)  # fmt: skip


class Job(NamedTuple):
    student: str
    record: Record


class Finished(NamedTuple):
    student: str
    record: Record  # With the names of its results.
    is_fresh: bool
    pieces: Pieces = ()  # Of the student's own code, to look for copies with.


def grade_student(job: Job, course: Course, out: Path) -> Finished:
    student, record = job
    if record.attempts[-1].is_rebuilt and (
        saved := stored.load_result(out, student, record.result)
    ):
        program = program_of(Submission(student, course.assignment, saved["modules"]), course)
        return Finished(student, record, False, pieces_of(program, course))
    try:
        return _graded(job, course, out)
    except Exception as error:
        reason = str(error) if isinstance(error, UsageError) else repr(error)
        return our_failure(job, course, out, reason)


def _graded(job: Job, course: Course, out: Path) -> Finished:
    student, record = job
    if record.attempts[-1].is_rebuilt:
        raise UsageError("its result is lost. Give `grade` the hand-in again")
    contents = stored.load_contents(out, student, record.attempts[-1].file)
    latest, earlier = submission_in(student, contents, course.assignment), []
    names = [*contents.files.content, *(path for path, _ in contents.files.problems)]
    for attempt in record.attempts[:-1]:
        with suppress(UsageError):
            contents = stored.load_contents(out, student, attempt.file)
            earlier.append(submission_in(student, contents, course.assignment))
            names += contents.files.content
    if not course.marked:  # A stage of written answers alone.
        latest.flags = [flag for flag in latest.flags if flag.kind not in NO_CODE]
    fuller, lacks = with_earlier_work(latest, earlier, course)
    name, saved, is_fresh = _result(latest, lacks, names, course, out)
    fuller_name, shown = "", latest
    if lacks:  # Both are graded now, so that choosing between them later takes one key.
        fuller_name, saved, _ = _result(fuller, [], names, course, out)
        shown = fuller
    page = page_name(student)
    code = out / "code" / f"{page}.html"
    if (name, fuller_name) != (record.result, record.result_with_earlier) or not code.exists():
        write_atomically(code, code_page(saved["result"], program_of(shown, course)))
    for document, data in (_documents(shown) | _documents(latest)).items():
        write_atomically(out / "files" / page / document, data)
    record = replace(record, result=name, result_with_earlier=fuller_name)
    return Finished(student, record, is_fresh, pieces_of(program_of(latest, course), course))


def _result(
    work: Submission, lacks: list[str], file_names: list[str], course: Course, out: Path
) -> tuple[str, stored.Saved, bool]:
    """The result's file, what it holds, and whether it had to be worked out."""
    grader = grader_fingerprint(), process.is_portable(), confinement.current.guest is None
    everything = vars(work), lacks, file_names, marking_settings(course), grader
    name = f"{hashlib.sha256(ascii(everything).encode()).hexdigest()[:16]}.json"
    if saved := stored.load_result(out, work.student, name):
        return name, saved, False
    with confinement.new_runner(course.limits) as runner:
        result = grade_submission(work, course, runner)
    saved = _to_save(result, work, lacks, file_names, course)
    if has_error(result):  # Under another name, so that the next run tries again.
        name = f"failed-{name}"
    stored.save_result(out, work.student, name, saved)
    return name, saved, True


def our_failure(job: Job, course: Course, out: Path, reason: str) -> Finished:
    nothing = Submission(job.student, course.assignment)
    checks = [*assigned_checks(course), *checks_of_tests(course)]
    verdicts = dict.fromkeys(checks, Verdict("error", OurFault(reason)))
    inquiry = Inquiry(program_of(nothing, course), verdicts)
    result = render(nothing, course, inquiry, Incidents(), [*course.marked])
    saved, name = (
        _to_save(result, nothing, [], [], course),
        f"failed-{checksum(reason, course)}.json",
    )
    saved["result"]["has_work"] = True
    stored.save_result(out, job.student, name, saved)
    return Finished(job.student, replace(job.record, result=name, result_with_earlier=""), True)


def _to_save(
    result: Result, work: Submission, lacks: list[str], file_names: list[str], course: Course
) -> stored.Saved:
    program = program_of(work, course)
    digests = (hashlib.sha256(data).hexdigest()[:8] for data in work.documents.values())
    return {
        "result": {
            **result,
            "has_work": work.has_parts,
            "started": started_parts(work, course),
            "code_checksum": code_checksum(work.modules, course.assignment),
            "checksums": module_checksums(work.modules),
            "documents": list(_documents(work)),
            "document_checksums": sorted(digests),
            "file_names": sorted(set(file_names)),
            "lacks": lacks,
        },
        "modules": work.modules,
        "files": {name: program.origin(name) for name in own_modules(program)},
        "experiment": work.experiment,
    }


def _documents(submission: Submission) -> dict[str, bytes]:
    """Under safe names. A web page becomes text, so that opening it runs nothing."""
    named = {}
    for path, data in submission.documents.items():
        stem, suffix = os.path.splitext(path.rpartition("/")[2].lower())
        safe_suffix = suffix if suffix in _SAFE_TO_OPEN else ".txt"
        named[page_name(path if "/" in path else stem) + safe_suffix] = data
    return named


def marking_settings(course: Course) -> object:
    """Changes with any setting that could change the automatic result, and with nothing else."""
    rest = replace(course, title="", deadline=Deadline(), groups={}, stages=(), stage=None)
    return replace(rest, question_points=dict.fromkeys(course.questions, 0)), course.marked


@cache
def grader_fingerprint() -> str:
    digest = hashlib.sha256(sys.version.encode())
    sources = (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".toml"))
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()
