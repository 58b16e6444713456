"""The notebook's check(), hint(), quiz(), trace(), restore() and submit()."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from autograder.assignment.parts import TESTS
from autograder.common.errors import GraderFault, UsageError
from autograder.student import finishing, printing
from autograder.student.notebook import work
from autograder.student.notebook.politeness import politely
from autograder.student.notebook.work import course, current_work
from autograder.student.workspace import Workspace
from autograder.submission.locate import assigned_part, part_meant
from autograder.wording import terminal
from autograder.wording.report import Report
from autograder.wording.results import Result, has_error
from autograder.wording.tracing import trace_of

_last_hint: dict[str, Any] = {"run": -2, "about": None, "asked": 0}


def shell() -> Any:
    from IPython.core.getipython import get_ipython

    return get_ipython()


@politely('check("PART")')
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
        with work.workspace(*(parts or course().assigned)) as workspace:
            report = workspace.locate(workspace.check(parts))
            _show(workspace, report, every_check=bool(parts))
        result = report.result
    if has_error(result):  # A number would be taken by nbgrader as the mark.
        raise GraderFault("this mark is not final")
    return float(result["score"])


def _show(workspace: Workspace, report: Report, every_check: bool) -> None:
    result, achievement = report.result, workspace.achievement(report)
    print(terminal.overview(result, every_check, workspace.stage_view))
    if terminal.first_to_fix(result):
        finishing.achieved(achievement)
        print(
            terminal.verdict(result), terminal.where_to_look(result, terminal.IN_NOTEBOOK), sep="\n"
        )
    else:
        print(terminal.verdict(result))
        finishing.achieved(achievement)
    finishing.what_to_do_with(workspace, report, terminal.IN_NOTEBOOK)


@cache
def _graded_by_staff() -> Result:
    command = [os.environ["CARDLAB_STAFF_PYTHON"], "-m", "autograder.staff.nbgrader_course"]
    folder = os.environ["CARDLAB_STAFF_FOLDER"]
    done = subprocess.run([*command, Path.cwd()], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise GraderFault(done.stderr.decode(errors="replace")[-500:])
    return json.loads(done.stdout)


def report_on_tests(part: str) -> None:
    with work.workspace() as workspace:
        paragraphs = workspace.own_tests(workspace.check([part])).paragraphs
    waiting = f"These tests will be tried out once every check of {part} passes."
    print(terminal.paragraphs(paragraphs or [waiting]).strip())


@politely('hint("PART")')
def hint(part: str = "", order: str = "") -> None:
    """Show a hint for what is failing now. Run the same cell again for the next one.

    `order` has the letters of a plan's steps, to check. A part that passes gets its review.
    """
    part = part and assigned_part(part, course())
    with work.workspace() as workspace:
        printing.hint(workspace, part, order, Path(), _times_asked(part), terminal.IN_NOTEBOOK)


@politely('quiz("PART")')
def quiz(part: str = "", number: int = 1) -> None:
    """Answer questions about your own code, once it passes. Another number gives other ones."""
    from autograder.student.asking import take_quiz

    with work.workspace() as workspace:
        made = workspace.quiz(part and assigned_part(part, course()), number)
        take_quiz(made, f'quiz("{made.part}", {number + 1})', can_pause=True)


def _times_asked(part: str) -> int | None:
    """In a row, with no other cell in between. So Run All uses up no hints."""
    if shell() is None:
        return None
    cell = getattr(shell(), "parent_header", {}).get("metadata", {}).get("cellId")
    run, about = shell().execution_count, (part, cell)
    is_again = about == _last_hint["about"] and run - _last_hint["run"] <= 1
    _last_hint.update(run=run, about=about, asked=_last_hint["asked"] + 1 if is_again else 1)
    return int(_last_hint["asked"])


@politely('trace("PART")')
def trace(what: str = "") -> None:
    """Step through the first failing call, or through a call of your own, in quotes."""
    with work.workspace() as workspace:
        if what in work.warm_up_cells:
            print(trace_of(workspace.warm_up(what, work.warm_up_cells[what], "the cell")))
        elif what and not part_meant(what, course().assignment):
            print(workspace.trace_code(what))
        else:
            print(workspace.trace([assigned_part(what, course())] if what else []))


@politely('restore("PART")')
def restore(part: str) -> None:
    """Add a cell with a part's starter. The cell that holds your work is left as it is."""
    part = assigned_part(part, course())
    shell().set_next_input(f"%%part {part}\n{course().starter(part)}")
    print("The starter is in a new cell below. Delete your old cell when you no longer need it.")


@politely("submit()")
def submit() -> None:
    """Make submission.zip from the notebooks as they were last saved."""
    for note in current_work(*course().assigned).notes:
        print(f"Warning: {note}")
    printing.submit(Path(), course())


@politely("play()")
def play(seed: int | None = None) -> None:
    """Play on your own code, by typing each move."""
    if not course().can_play:
        raise UsageError("This course has nothing to play.")
    with work.workspace() as workspace:
        printing.play(workspace, seed)
