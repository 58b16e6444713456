"""Records our marks and feedback in an nbgrader course, without running a notebook.

Only automatic scores are set, so whatever a person entered in formgrader stays and counts.
"""

import html
import shutil
import warnings
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from nbformat.v4 import new_output

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import counted, for_terminal
from autograder.common.text_files import write_atomically
from autograder.feedback.results import PartResult, Result, has_error
from autograder.feedback.terminal import STATUS_WORDS
from autograder.staff.batch import saved_state
from autograder.staff.release.nbgrader_course import ASSIGNMENT
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from autograder.staff.reports.publish import Graded
from autograder.submission.answers import UNNUMBERED


def export(folder: Path, graded: Graded, root: Path) -> list[str]:
    try:
        from nbgrader.api import Gradebook, MissingEntry
    except ImportError:
        raise UsageError('This needs nbgrader: python -m pip install ".[notebook]"') from None
    warnings.filterwarnings("ignore", module="nbgrader")  # About its own use of SQLAlchemy.
    generate = f"In {root}, run `nbgrader generate_assignment {ASSIGNMENT}` first."
    if not (root / "gradebook.db").is_file():
        raise UsageError(f"{root} has no gradebook.db. {generate}")
    skipped = [r for r in graded.results if has_error(r) or not _is_plain_name(r["student"])]
    results = [result for result in graded.results if result not in skipped]
    with Gradebook(f"sqlite:///{(root / 'gradebook.db').resolve()}") as gradebook:
        try:
            for result in results:
                _record(gradebook, result, graded.settings.course)
                _write_notebooks(folder, root, result, graded.settings.course)
        except MissingEntry as error:
            raise UsageError(
                f"The gradebook is not for this release ({error}). {generate}"
            ) from None
    lines = [f"Recorded {counted(len(results), 'submission')} in {root / 'gradebook.db'}."]
    if skipped:
        students = ", ".join(result["student"] for result in skipped)
        lines.append(f"Left out, as the grader failed or the id cannot name a folder: {students}.")
    if overridden := [result["student"] for result in results if result["override"] is not None]:
        lines.append(
            f"nbgrader has no overall override. Use formgrader for: {', '.join(overridden)}."
        )
    return lines


def _is_plain_name(student: str) -> bool:
    return student.isprintable() and not set(student) & set("/\\") and student.strip(". ") != ""


def _record(gradebook: Any, result: Result, course: Course) -> None:
    student, details = result["student"], {}
    if result["submitted"]:
        moment = datetime.fromisoformat(result["submitted"])
        moment = moment.replace(tzinfo=moment.tzinfo or course.deadline.zone or timezone.utc)
        details["timestamp"] = moment.astimezone(timezone.utc).replace(tzinfo=None)
    gradebook.update_or_create_student(student)
    gradebook.update_or_create_submission(ASSIGNMENT, student, **details)
    for part in result["parts"]:
        grade = gradebook.find_grade(f"check_{part['name']}", "lab", ASSIGNMENT, student)
        grade.auto_score, grade.needs_manual_grade = part["score"], False
    for number, mark in result["written"].items() if course.has_experiment else ():
        grade = gradebook.find_grade(f"answer_{number}", "experiment", ASSIGNMENT, student)
        is_answered = bool(_answer(result, number))
        grade.auto_score = mark if is_answered or mark is not None else 0
        grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
    if course.deadline.percent_per_day:
        notebook = gradebook.find_submission_notebook("lab", ASSIGNMENT, student)
        notebook.late_submission_penalty = result["late_penalty"]
    gradebook.db.commit()


def _answer(result: Result, number: int | str) -> str:
    return result["answers"].get(str(number)) or result["answers"].get(str(UNNUMBERED), "")


def _write_notebooks(folder: Path, root: Path, result: Result, course: Course) -> None:
    """Formgrader shows only notebooks, so work done in modules is laid out in one too."""
    modules = saved_state(folder, result["page"]).get("modules")
    if modules is None:
        raise UsageError(f"{folder} has lost the code of {result['student']}. Run `grade` again.")

    def code_of(part: str) -> str:
        return for_terminal(modules.get(part, "# Not handed in.")).removeprefix("\n")

    def answer_to(number: int) -> str:
        # As preformatted text: Markdown would let a student's HTML run in the marker's browser.
        text = html.escape(for_terminal(_answer(result, number) or "(No answer.)"))
        return f'<pre style="white-space: pre-wrap">{text.replace(chr(10), "<br>")}</pre>'

    parts = {f"check_{part['name']}": part for part in result["parts"]}
    home = Path(result["student"], ASSIGNMENT)
    for name, notebook in notebooks(course, "python -m autograder", code_of, answer_to).items():
        for cell in notebook["cells"]:
            if cell["id"] in parts:
                cell.outputs = [new_output("stream", text=_feedback(parts[cell.id]))]
        write_atomically(root / "autograded" / home / name, notebook_bytes(notebook))
    for name in ("timestamp.txt", "submission_secret.txt"):  # release_feedback needs both.
        original = root / "submitted" / home / name
        if original.is_file() and not original.is_symlink():
            shutil.copyfile(original, root / "autograded" / home / name)


def _feedback(part: PartResult) -> str:
    lines = [f"{part['name']}: {part['score']:g} of {part['max_score']:g}"]
    for check in part["checks"]:
        lines.append(f"{STATUS_WORDS[check['status']]:<9}{check['title']}")
        said = f"{check['message']}\n{check['advice'] or ''}".strip().splitlines()
        lines += [f"{'':<9}  {line}" for line in said]
    return for_terminal("\n".join(lines) + "\n")
