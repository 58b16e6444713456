"""A notebook's work: the text of each %%part cell, laid over whatever is saved in its folder.

Nothing here writes a module, so a notebook can never overwrite a student's files.
"""

import json
import os
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.parts import PARTS
from autograder.common.errors import GraderFault, UsageError
from autograder.feedback import terminal
from autograder.feedback.hints import next_hint
from autograder.feedback.marking import check_submission
from autograder.feedback.results import Result, has_error
from autograder.feedback.tracing import trace_code, trace_failure
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import Program, program_of
from autograder.submission import Submission, load_submission
from autograder.submission.comparing import differing_modules
from autograder.submission.locate import assigned_part, course_for, part_meant
from autograder.submission.started import is_started

cells: dict[str, str] = {}  # Each as it was last run.


def course() -> Course:
    return course_for(Path())


def current_work(checked: str = "") -> Submission:
    """The folder is read afresh each time, so that saved modules are never stale."""
    saved = load_submission(Path(), may_be_empty=True)
    in_files = {what for what, path in saved.paths if ".ipynb" not in path}
    run = {
        name: source
        for name, source in cells.items()
        if name not in in_files & PARTS.keys() or is_started(PARTS[name], source)
    }
    origins = saved.origins | {name: f"the {name} cell" for name in run}
    work = Submission("you", saved.modules | run, origins, data=saved.data)
    if checked not in PARTS:
        return work
    program = program_of(work, course())
    used = [*program.rests_on(checked), *program.own_sources(checked)]
    notes = [note for note in saved.attention if note.startswith(f"{checked}: ")]
    for name in differing_modules(work, saved, filter(run.__contains__, used)):
        if name in in_files and ".py" in saved.origins.get(name, ""):
            why = f"{saved.origins[name]} differs, and the file is what would be graded. Keep one"
        else:
            why = "Save the notebook (Ctrl+S), run the cell again, and delete any other copy of it"
        notes.append(f"the {name} cell, as it was last run, is NOT what you would hand in. {why}.")
    return replace(work, notes=notes)


def current_program() -> Program:
    return program_of(current_work(), course())


def check(part: str) -> float:
    """Check a part as its cell was last run, print the feedback, and return its marks."""
    try:
        result = _result(assigned_part(part, course()))
    except UsageError as error:
        print(error)
        return 0.0
    print(terminal.summary(result, every_check=True, commands=terminal.IN_NOTEBOOK))
    if has_error(result):  # A number would be taken by nbgrader as the mark.
        raise GraderFault("this mark is not final")
    return float(result["score"])


def _result(part: str) -> Result:
    if "CARDLAB_STAFF_PYTHON" in os.environ and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        whole = _graded_by_staff()
        parts = [marked for marked in whole["parts"] if marked["name"] == part]
        return {**whole, "parts": parts, "score": sum(marked["score"] for marked in parts)}
    with SubprocessRunner(course().limits) as runner:
        return check_submission(current_work(part), course(), runner, [part])


@cache
def _graded_by_staff() -> Result:
    command = [os.environ["CARDLAB_STAFF_PYTHON"], "-m", "autograder.staff.nbgrader_course"]
    folder = os.environ["CARDLAB_STAFF_FOLDER"]
    done = subprocess.run([*command, Path.cwd()], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise GraderFault(done.stderr.decode(errors="replace")[-500:])
    return json.loads(done.stdout)


def hint(part: str) -> None:
    """Print the next of a part's hints."""
    try:
        print(next_hint(assigned_part(part, course()), Path()))
    except UsageError as error:
        print(error)


def trace(what: str = "") -> None:
    """Step through a part's first failing call, or through code such as "Card(5, 1)"."""
    try:
        with SubprocessRunner(course().limits) as runner:
            if what and not part_meant(what):
                print(trace_code(current_work(), course(), runner, what))
            else:
                parts = [assigned_part(what, course())] if what else []
                print(trace_failure(current_work(), course(), runner, parts))
    except UsageError as error:
        print(error)
