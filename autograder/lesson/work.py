"""A notebook's work: the text of each %%part cell, laid over whatever is saved in its folder.

Nothing here writes a module, so a notebook can never overwrite a student's files.
"""

import io
import json
import os
import subprocess
from contextlib import nullcontext, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course
from autograder.assignment.parts import GIVEN_MODULES, PARTS
from autograder.common.errors import GraderFault, UsageError, suggestion
from autograder.feedback import messages, terminal
from autograder.feedback.hints import next_hint
from autograder.feedback.marking import check_submission
from autograder.feedback.results import Result, has_error
from autograder.sandbox.in_process import show_in_tracebacks
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.sandbox.worker.loader import PACKAGE, BrokenModule, Loader
from autograder.source.program import Program, program_of
from autograder.submission import Submission, load_submission
from autograder.submission.locate import assigned_part, course_for
from autograder.submission.notebook import module_name
from autograder.submission.started import is_started

_cells: dict[str, str] = {}


def course() -> Course:
    return course_for(Path())


def current_work(checked: str = "") -> Submission:
    """The folder is read afresh each time, so that saved modules are never stale."""
    try:
        work = load_submission(Path())
    except UsageError:
        work = Submission("you")
    work.notes.clear()
    in_files = {what for what, path in work.paths if ".ipynb" not in path}
    for name, source in _cells.items():
        if name in in_files and name in PARTS:
            if not is_started(PARTS[name], source):
                continue
            if name == checked and source.strip() != work.modules[name].strip():
                work.notes.append(
                    f"{work.origins[name]} has other work for {name}. This checks the cell, "
                    "but the file is what would be graded: keep just one."
                )
        work.modules[name], work.origins[name] = source, f"the {name} cell"
    return work


def current_program() -> Program:
    return program_of(current_work(), course())


def check(part: str) -> float:
    """Check a part as its cell was last run, print the feedback, and return its marks."""
    try:
        result = _result(part)
    except UsageError as error:
        print(error)
        return 0.0
    print(terminal.summary(result, every_check=True, hint='hint("{}")'))
    if has_error(result):  # A number would be taken by nbgrader as the mark.
        raise GraderFault("this mark is not final")
    return float(result["score"])


def _result(part: str) -> Result:
    if "CARDLAB_STAFF_PYTHON" in os.environ and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        whole = _graded_by_staff()
        parts = [marked for marked in whole["parts"] if marked["name"] == part]
        return {**whole, "parts": parts, "score": sum(marked["score"] for marked in parts)}
    with SubprocessRunner(course().limits) as runner:
        parts_asked = [assigned_part(part, course())]
        return check_submission(current_work(part), course(), runner, parts_asked)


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


def register_magic() -> None:
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()

    def part(line: str, cell: str) -> None:
        """%%part card: this cell is the module blackjack.card."""
        name = module_name(line.strip())
        if not name.isidentifier() or name in GIVEN_MODULES:
            print(
                f"The first line should name a part, as in %%part card. {suggestion(name, PARTS)}"
            )
            return
        _cells[name] = f"\n{cell}"  # The magic's own line counts, as in Jupyter's margin.
        _rebuild(name, shell.user_ns)

    if shell is not None:
        shell.register_magic_function(part, "cell")


def _rebuild(changed: str, namespace: dict[str, Any]) -> None:
    """Build every cell's module anew, so that none keeps an old version of another."""
    work = current_work()
    program = program_of(work, course())
    problems = []

    def note(module: str, line: int, error: BaseException) -> None:
        if module == changed and not isinstance(error, BrokenModule):
            problems.append(f"{program.quote((module, line))}\n  raised {error!r}")

    Loader(program.compiled, note).install()
    show_in_tracebacks(program)
    for name in dict.fromkeys([changed, *_cells]):
        defined = PARTS[name].defines if name in PARTS else ()
        for stale in defined:
            namespace.pop(stale, None)
        if error := program.syntax_error(name):
            problems += [messages.syntax_note(program, name, error)] * (name == changed)
        elif name in program.sources:
            with redirect_stdout(io.StringIO()) if name != changed else nullcontext():
                module = vars(import_module(f"{PACKAGE}.{name}"))
            namespace.update({each: module[each] for each in defined if each in module})
    if changed not in PARTS:
        problems.append(f"{changed} is a helper module, not a part. {suggestion(changed, PARTS)}")
    print("\n".join(problems), end="\n" if problems else "")
