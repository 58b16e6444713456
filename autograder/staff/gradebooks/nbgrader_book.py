"""Records our marks and feedback in an nbgrader course, without running a notebook.

Only automatic scores are set, so whatever a person entered in formgrader stays and counts.
"""

import warnings
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.common.text_files import write_atomically
from autograder.feedback.results import Result, has_error, tidy
from autograder.staff.gradebooks.matching import for_each_member
from autograder.staff.gradebooks.nbgrader_notebooks import answer_to, write_notebooks
from autograder.staff.marks import lateness
from autograder.staff.marks.totals import has_a_mark
from autograder.staff.release.nbgrader_course import ASSIGNMENT
from autograder.staff.reports.publish import Graded

_STILL_THERE = "nbgrader still has an earlier mark, and will export it, for"
_OTHER_POINTS = "Recorded out of other points than nbgrader's, so release and generate it again"


def export(folder: Path, graded: Graded, root: Path) -> list[str]:
    try:
        from nbgrader.api import Gradebook, MissingEntry
    except ImportError:
        raise UsageError('This needs nbgrader: python -m pip install ".[notebook]"') from None
    warnings.filterwarnings("ignore", module="nbgrader")  # About its own use of SQLAlchemy.
    generate = f"In {root}, run `nbgrader generate_assignment {ASSIGNMENT}` first."
    if not (root / "gradebook.db").is_file():
        raise UsageError(f"{root} has no gradebook.db. {generate}")
    if graded.settings.course.stage:
        raise UsageError("nbgrader's course is one assignment. Grade without --stage for it.")
    course, remarks = graded.settings.course, dict[str, list[str]]()
    recorded = 0
    with Gradebook(f"sqlite:///{(root / 'gradebook.db').resolve()}") as gradebook:
        people = for_each_member(graded.results)
        earlier = {each.student_id for each in gradebook.assignment_submissions(ASSIGNMENT)}
        hand_ins = Counter(result["student"] for result in people)
        for result in people:
            if hand_ins[result["student"]] > 1:
                said = ["Left out, as they are in a group but have a hand-in of their own too"]
            elif reason := _why_left_out(result):
                said = [reason, *[_STILL_THERE] * (result["student"] in earlier)]
            else:
                changed = write_notebooks(folder, root, result, course)
                try:
                    said = _record(gradebook, result, course, changed)
                except MissingEntry as error:
                    raise UsageError(
                        f"The gradebook is not for this release ({error}). {generate}"
                    ) from None
                percent = lateness.percent_off(course.deadline, result["days_late"] or 0)
                # A course with no penalty of ours, now or earlier, may have one of nbgrader's.
                path = _percent_file(root, result["student"])
                if course.deadline.percent_per_day or path.exists():
                    write_atomically(path, f"{percent:g}")
                recorded += 1
            for remark in said:
                remarks.setdefault(remark, []).append(result["student"])
        update_late_penalties(gradebook, root)
    lines = [f"Recorded {counted(recorded, 'submission')} in {root / 'gradebook.db'}."]
    if any(result["days_late"] for result in graded.results) and course.deadline.percent_per_day:
        lines.append("Late penalties cover the marks so far. Export again after using formgrader.")
    return lines + [f"{remark}: {', '.join(students)}." for remark, students in remarks.items()]


def _why_left_out(result: Result) -> str | None:
    student = result["student"]
    if not student.isprintable() or set(student) & set("/\\") or not student.strip(". "):
        return "Left out, as the id cannot name a folder"
    if result["outdated"]:
        return "Left out, as the hand-in has changed since it was marked by hand"
    if result["unsettled"]:
        return "Left out, as a mark given by hand is in doubt (settle it with `cardlab mark`)"
    if has_error(result):
        return "Left out, as the grader failed"
    if not has_a_mark(result):
        return "Left out, as no code could be read (nbgrader exports 0 for these; set override)"
    return None


def _record(gradebook: Any, result: Result, course: Course, changed: set[str]) -> list[str]:
    """Return what the instructor should know about this student."""
    student, moment, remarks = result["student"], None, []
    if result["submitted"]:
        moment = datetime.fromisoformat(result["submitted"])
        moment = moment.replace(tzinfo=moment.tzinfo or course.deadline.zone or timezone.utc)
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)
    gradebook.update_or_create_student(student)
    gradebook.update_or_create_submission(
        ASSIGNMENT, student, **({"timestamp": moment} if moment else {})
    )
    adjusted = {each["part"]: each["by"] for each in result["adjustments"]}
    cells: dict[tuple[str, str], float | None] = {
        (f"check_{part['name']}", "lab"): part["score"] + adjusted.get(part["name"], 0)
        for part in result["parts"]
    }
    for number, mark in result["written"].items() if course.has_experiment else ():
        is_blank = mark is None and not answer_to(result, number)
        cells[f"answer_{number}", "experiment"] = 0 if is_blank else mark
    most = {f"check_{part['name']}": part["max_score"] for part in result["parts"]}
    for (cell, notebook), mark in cells.items():
        grade = gradebook.find_grade(cell, notebook, ASSIGNMENT, student)
        is_outdated = grade.manual_score is not None and (
            cell in changed or grade.needs_manual_grade
        )
        if is_outdated:
            remarks.append("Changed since it was marked in formgrader, so mark it again there")
        elif result["written"].get(cell[7:]) is not None and grade.manual_score not in (None, mark):
            remarks.append("formgrader and marks.csv differ, and nbgrader uses formgrader's mark")
        if grade.max_score != most.get(cell, course.written_points):
            remarks.append(_OTHER_POINTS)
        grade.auto_score = mark
        grade.needs_manual_grade = is_outdated or (mark is None and grade.manual_score is None)
    first_cell = f"part_{result['parts'][0]['name']}"
    comment = gradebook.find_comment(first_cell, "lab", ASSIGNMENT, student)
    comment.auto_comment = result["comment"] or None
    if result["comment"] and comment.manual_comment:
        remarks.append("A comment in formgrader hides the one from marks.csv")
    if result["override"] is not None:
        remarks.append("nbgrader has no overall override. Use formgrader for")
    gradebook.db.commit()
    return list(dict.fromkeys(remarks))


def update_late_penalties(gradebook: Any, root: Path) -> None:
    """nbgrader stores a penalty as marks, but ours is a share of whatever has been earned."""
    for submission in gradebook.assignment_submissions(ASSIGNMENT):
        if (path := _percent_file(root, submission.student_id)).is_file():
            lab = gradebook.find_submission_notebook("lab", ASSIGNMENT, submission.student_id)
            lab.late_submission_penalty = tidy(submission.score * float(path.read_text()) / 100)
    gradebook.db.commit()


def _percent_file(root: Path, student: str) -> Path:
    return root / "autograded" / student / ASSIGNMENT / "late_percent.txt"
