"""Records our marks and feedback in an nbgrader course, without running a notebook.

Only automatic scores are set, so whatever a person entered in formgrader stays and counts.
"""

import warnings
from collections import Counter
from collections.abc import Sequence
from datetime import timezone
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.gradebooks.matching import for_each_member
from autograder.staff.gradebooks.nbgrader_notebooks import answer_to, write_notebooks
from autograder.staff.gradebooks.nbgrader_state import read_state, update_late_penalty
from autograder.staff.gradebooks.placing import Remarks
from autograder.staff.marks import lateness
from autograder.staff.marks.final import Final, may_be_entered
from autograder.staff.marks.results import FinalResult
from autograder.staff.release.kit import template
from autograder.wording.results import tidy

_TWO_HAND_INS = "Left out, as they are in a group but have a hand-in of their own too"
_BAD_ID = "Left out, as the id cannot name a folder"


def export(
    folder: GradedFolder, finals: Sequence[Final], root: Path, is_provisional: bool
) -> list[str]:
    try:
        from nbgrader.api import Gradebook, MissingEntry
    except ImportError:
        raise UsageError('This needs nbgrader: python -m pip install ".[notebook]"') from None
    warnings.filterwarnings("ignore", module="nbgrader")  # About its own use of SQLAlchemy.
    course = folder.settings.course
    generate = f"In {root}, run `nbgrader generate_assignment {course.assignment.package}` first."
    if not (root / "gradebook.db").is_file():
        raise UsageError(f"{root} has no gradebook.db. {generate}")
    if course.stage:
        raise UsageError("nbgrader's course is one assignment. Grade without --stage for it.")
    state, remarks = read_state(root), Remarks()
    earlier = {*state.recorded, *state.held}
    state.recorded, state.held, state.is_provisional = [], [], is_provisional
    people = [(final, each) for final in finals for each in for_each_member([final.result])]
    hand_ins = Counter(result["student"] for _, result in people)
    with Gradebook(f"sqlite:///{(root / 'gradebook.db').resolve()}") as gradebook:
        try:
            _check_points(gradebook, course, root)
            for final, result in people:
                student = result["student"]
                # Answers may be marked in formgrader. Until they are, our exporter gives no score.
                holds = [hold for hold in final.holds if hold.kind != "unmarked"]
                if hand_ins[student] > 1:
                    remarks.add(_TWO_HAND_INS, student)
                elif (
                    not student.isprintable()
                    or set(student) & set("/\\")
                    or not student.strip(". ")
                ):
                    remarks.add(_BAD_ID, student)
                elif may_be_entered(final._replace(holds=holds), is_provisional):
                    work = folder.work_of(final.result["student"])
                    changed = write_notebooks(work, root, result, course)
                    for remark in _record(gradebook, result, course, changed):
                        remarks.add(remark, student)
                    # A course with no penalty of ours, now or earlier, may have one of nbgrader's.
                    if course.deadline.percent_per_day or student in state.late_percent:
                        days = result["days_late"] or 0
                        state.late_percent[student] = lateness.percent_off(course.deadline, days)
                    update_late_penalty(gradebook, course.assignment.package, student, state)
                    state.recorded.append(student)
        except MissingEntry as error:
            raise UsageError(
                f"The gradebook is not for this release ({error}). {generate}"
            ) from None
    state.held = sorted({*earlier, *hand_ins} - {*state.recorded})
    state.save(root)
    lines = [f"Recorded {counted(len(state.recorded), 'submission')} in {root / 'gradebook.db'}."]
    lines += _complete_config(root / "nbgrader_config.py")
    return lines + [f"{remark}: {', '.join(students)}." for remark, students in remarks.items()]


def _check_points(gradebook: Any, course: Course, root: Path) -> None:
    theirs = tidy(gradebook.find_assignment(course.assignment.package).max_score)
    asked = _notebooks_of_answers(gradebook, course)
    written = sum(points for n, points in course.question_points.items() if str(n) in asked)
    if theirs != (ours := tidy(sum(course.marked.values()) + written)):
        raise UsageError(
            f"Totals are out of {ours:g}, but {root} has {theirs:g}, so nothing was recorded. "
            "Release again, copy its source/ there, and run `nbgrader generate_assignment`."
        )


def _notebooks_of_answers(gradebook: Any, course: Course) -> dict[str, str]:
    """By the question's number. A course of release 1.0 may have no cell for a question."""
    return {
        cell.name.removeprefix("answer_"): notebook.name
        for notebook in gradebook.find_assignment(course.assignment.package).notebooks
        for cell in notebook.grade_cells
        if cell.name.startswith("answer_")
    }


def _complete_config(path: Path) -> list[str]:
    """A course that was released before 2.0 names our exporter, but not our late penalty."""
    text = path.read_bytes() if path.is_file() else b""
    if b"nbgrader_plugin.Exporter" not in text or b"nbgrader_plugin.LatePenalty" in text:
        return []
    with path.open("ab") as file:
        file.write(b"\n" + template("nbgrader_lines.py"))
    return [f"Lines that keep the late penalty up to date were added to {path}."]


def _record(gradebook: Any, result: FinalResult, course: Course, changed: set[str]) -> list[str]:
    """Return what the instructor should know about this student."""
    student, moment, remarks = result["student"], None, []
    if result["submitted"]:
        moment = lateness.moment_in(course.deadline, result["submitted"])
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)
    gradebook.update_or_create_student(student)
    gradebook.update_or_create_submission(
        course.assignment.package, student, **({"timestamp": moment} if moment else {})
    )
    cells: dict[tuple[str, str], float | None] = {
        (f"check_{name}", "lab"): mark for name, mark in _part_marks(result).items()
    }
    notebooks = _notebooks_of_answers(gradebook, course)
    for number, mark in result["written"].items():
        if number in notebooks:
            is_blank = mark is None and not answer_to(result, number)
            cells[f"answer_{number}", notebooks[number]] = 0 if is_blank else mark
    for (cell, notebook), mark in cells.items():
        grade = gradebook.find_grade(cell, notebook, course.assignment.package, student)
        is_outdated = grade.manual_score is not None and (
            cell in changed or grade.needs_manual_grade
        )
        if is_outdated:
            remarks.append("Changed since it was marked in formgrader, so mark it again there")
        elif result["written"].get(cell[7:]) is not None and grade.manual_score not in (None, mark):
            remarks.append("formgrader and cardlab differ, and nbgrader uses formgrader's mark")
        grade.auto_score = mark
        grade.needs_manual_grade = is_outdated or (mark is None and grade.manual_score is None)
    first_cell = f"part_{result['parts'][0]['name']}"
    comment = gradebook.find_comment(first_cell, "lab", course.assignment.package, student)
    comment.auto_comment = result["comment"] or None
    if result["comment"] and comment.manual_comment:
        remarks.append("A comment in formgrader hides the one from marks.csv")
    gradebook.db.commit()
    return list(dict.fromkeys(remarks))


def _part_marks(result: FinalResult) -> dict[str, float]:
    """nbgrader has no override, so its difference is spread over the parts, from the first on."""
    adjusted = {each["part"]: each["by"] for each in result["adjustments"]}
    left = 0 if result["override"] is None else result["override"] - result["score"]
    marks = {}
    for part in result["parts"]:
        own = part["score"] + adjusted.get(part["name"], 0)
        marks[part["name"]] = tidy(min(max(own + left, 0), part["max_score"]))
        left -= marks[part["name"]] - own
    return marks
