"""The notebook's check(), hint(), trace(), restore() and submit()."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from autograder.assignment.parts import TESTS
from autograder.assignment.starters import starter
from autograder.common.errors import GraderFault, UsageError
from autograder.experiment.arguments import politely
from autograder.feedback import handing_in, terminal
from autograder.feedback.hints import hint_now
from autograder.feedback.marking import check_submission
from autograder.feedback.own_tests import about_tests
from autograder.feedback.results import Result, has_error
from autograder.feedback.tracing import trace_code, trace_failure, trace_of
from autograder.feedback.warm_ups import check_warm_up, warm_up_named
from autograder.lesson import work
from autograder.lesson.work import course, current_work
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.submission.locate import assigned_part, part_meant

_last_hint: dict[str, Any] = {"run": -2, "about": None, "asked": 0}


def shell() -> Any:
    from IPython.core.getipython import get_ipython

    return get_ipython()


@politely('check("card")')
def check(part: str = "") -> float:
    """Check a part, or all of them, as the cells were last run. Returns the marks."""
    is_graded = os.environ.get("NBGRADER_EXECUTION") == "autograde"
    try:
        is_tests = part == TESTS and TESTS in course().marked
        parts = [part] if is_tests else [assigned_part(part, course())] if part else []
    except UsageError as error:
        print(error)
        return 0.0
    if is_graded and "CARDLAB_STAFF_PYTHON" in os.environ:
        whole = _graded_by_staff()
        marked = [each for each in whole["parts"] if not parts or each["name"] in parts]
        result: Result = {**whole, "parts": marked, "score": sum(p["score"] for p in marked)}
        print(terminal.summary(result, bool(parts), terminal.IN_NOTEBOOK))
    elif is_tests:
        print(f"Your tests are marked only in grading, for up to {course().tests_points:g} points.")
        return 0.0
    else:
        with SubprocessRunner(course().limits) as runner:
            now = current_work(*(parts or course().assigned))
            result = check_submission(now, course(), runner, parts)
        print(terminal.summary(result, bool(parts), terminal.IN_NOTEBOOK))
    if has_error(result):  # A number would be taken by nbgrader as the mark.
        raise GraderFault("this mark is not final")
    return float(result["score"])


@cache
def _graded_by_staff() -> Result:
    command = [os.environ["CARDLAB_STAFF_PYTHON"], "-m", "autograder.staff.nbgrader_course"]
    folder = os.environ["CARDLAB_STAFF_FOLDER"]
    done = subprocess.run([*command, Path.cwd()], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise GraderFault(done.stderr.decode(errors="replace")[-500:])
    return json.loads(done.stdout)


def report_on_tests(part: str) -> None:
    with SubprocessRunner(course().limits) as runner:
        result = check_submission(now := current_work(), course(), runner, [part])
        waiting = f"These tests will be tried out once every check of {part} passes."
        print(terminal.paragraphs(about_tests(now, course(), runner, result) or [waiting]).strip())


@politely('hint("card")')
def hint(part: str = "") -> None:
    """Show a hint for what is failing now. Run the same cell again for the next one."""
    part = part and assigned_part(part, course())
    with SubprocessRunner(course().limits) as runner:
        text = hint_now(current_work(), course(), runner, part, Path(), _times_asked(part))
    print(text.replace("Ask again for the next.", "Run this cell again for the next."))


def _times_asked(part: str) -> int | None:
    """In a row, with no other cell in between. So Run All uses up no hints."""
    if shell() is None:
        return None
    cell = getattr(shell(), "parent_header", {}).get("metadata", {}).get("cellId")
    run, about = shell().execution_count, (part, cell)
    is_again = about == _last_hint["about"] and run - _last_hint["run"] <= 1
    _last_hint.update(run=run, about=about, asked=_last_hint["asked"] * is_again + 1)
    return int(_last_hint["asked"])


@politely('trace("card"), or trace("Card(5, 1).get_rank()")')
def trace(what: str = "") -> None:
    """Step through the first failing call, or through code such as "Card(5, 1)"."""
    with SubprocessRunner(course().limits) as runner:
        if what in work.warm_up_cells:
            warm_up, source = warm_up_named(what, course()), work.warm_up_cells[what]
            print(trace_of(check_warm_up(warm_up, source, "the cell", course(), runner)))
        elif what and not part_meant(what):
            print(trace_code(current_work(), course(), runner, what))
        else:
            parts = [assigned_part(what, course())] if what else []
            print(trace_failure(current_work(), course(), runner, parts))


@politely('restore("card")')
def restore(part: str) -> None:
    """Add a cell with a part's starter. The cell that holds your work is left as it is."""
    part = assigned_part(part, course())
    shell().set_next_input(f"%%part {part}\n{starter(part, course())}")
    print("The starter is in a new cell below. Delete your old cell when you no longer need it.")


@politely("submit()")
def submit() -> None:
    """Make submission.zip from the notebooks as they were last saved."""
    for note in current_work(*course().assigned).notes:
        print(f"Warning: {note}")
    with SubprocessRunner(course().limits) as runner:
        handing_in.submit(Path(), course(), runner)
