"""What a released nbgrader_config.py names. Courses in use depend on these names."""

from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.staff.gradebooks.nbgrader_state import read_state, update_late_penalty
from autograder.staff.release.nbgrader_course import assignment_name
from autograder.staff.release.notebooks import without_lessons


class Exporter(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own CSV, with up-to-date late penalties, and no score that is not final."""

    def export(self, gradebook: Any) -> None:
        root = Path(self.parent.coursedir.root)
        state, name = read_state(root), assignment_name(root)
        held = set(state.held)
        for submission in gradebook.assignment_submissions(name):
            student = submission.student_id
            update_late_penalty(gradebook, name, student, state)
            is_ours = student in state.recorded
            if is_ours and submission.needs_manual_grade and not state.is_provisional:
                held.add(student)
        super().export(gradebook)
        if held:
            self._leave_blank(name, held)
            self.log.warning("Not final, so left blank: %s", ", ".join(sorted(held)))

    def _leave_blank(self, name: str, students: set[str]) -> None:
        # nbgrader quotes nothing, so a name may add cells. The scores are the last ones.
        path = Path(self.to or "grades.csv")
        rows = [line.split(",") for line in path.read_text().splitlines()]
        for row in rows:
            if row[0] == name and row[3] in students:
                row[-4:-1] = "", "", ""
        path.write_text("".join(",".join(row) + "\n" for row in rows))


class LatePenalty(NbGraderPreprocessor):  # type: ignore[misc]
    """Runs after autograding, which clears the penalty, and before feedback, which shows it."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        about = resources["nbgrader"]
        root = Path(self.config.CourseDirectory.get("root", "."))
        if about["assignment"] == assignment_name(root):
            state = read_state(root)
            with Gradebook(about["db_url"]) as gradebook:
                update_late_penalty(gradebook, about["assignment"], about["student"], state)
        return notebook, resources


class WithoutLessons(NbGraderPreprocessor):  # type: ignore[misc]
    """Runs after autograding, so that formgrader and the feedback show just the work."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        about = resources["nbgrader"]
        root = Path(self.config.CourseDirectory.get("root", "."))
        if (about["assignment"], about["notebook"]) == (assignment_name(root), "lab"):
            notebook.cells = without_lessons(notebook.cells)
        return notebook, resources
