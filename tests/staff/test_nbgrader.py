"""Real nbgrader, driven through a released course."""

import csv
import json
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.assignment.course import Course
from autograder.staff.release.kit import refuse_leaks
from corpus import REFERENCE
from support import changed, module_files, results_in, run, written

pytestmark = pytest.mark.slow

CLASS = {
    "solved": REFERENCE,
    "untouched": {},
    "upstream": REFERENCE | changed("card", "return self._rank", "return self._suit"),
    "two-slips": REFERENCE
    | changed("game", "<= DEALER_DRAWS_UP_TO", "<= 17")
    | {"reader": "def read_deck(:"},
    "half": {"stack": REFERENCE["stack"]} | changed("twentyone", "(i + 1)", "(i)"),
}


@pytest.fixture
def course(released, tmp_path):
    root = shutil.copytree(released / "nbgrader", tmp_path / "course")
    run("nbgrader", "generate_assignment", "blackjack", cwd=root)
    return root


def hand_in(course, student, modules):
    folder = shutil.copytree(
        course / "release/blackjack", course / f"submitted/{student}/blackjack"
    )
    notebook = json.loads((folder / "lab.ipynb").read_bytes())
    for cell in notebook["cells"]:
        part = cell["id"].removeprefix("part_")
        if part in modules:
            cell["source"] = f"%%part {part}\n{modules[part]}"
    stamp = "2026-03-02 21:05:33.123456 UTC"
    return written(folder, {"lab.ipynb": json.dumps(notebook), "timestamp.txt": stamp})


def exported(course):
    run("nbgrader", "export", cwd=course)
    with (course / "grades.csv").open(newline="") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}


def test_nbgrader_gives_the_same_marks_as_we_do(course, tmp_path):
    release = course / "release/blackjack"
    files = {str(p): p.read_bytes() for p in release.rglob("*") if p.is_file()}
    refuse_leaks(files, Course())
    assert not (release / "autograder/staff").exists()

    folders = {student: hand_in(course, student, modules) for student, modules in CLASS.items()}
    assert "Success!" in run("nbgrader", "validate", "lab.ipynb", cwd=folders["solved"]).stdout
    assert (
        "VALIDATION FAILED" in run("nbgrader", "validate", "lab.ipynb", cwd=folders["half"]).stdout
    )
    run("nbgrader", "autograde", "blackjack", cwd=course)
    run("nbgrader", "generate_feedback", "blackjack", cwd=course)
    assert "dealer draws on 17" in (course / "feedback/two-slips/blackjack/lab.html").read_text(
        "utf-8"
    )

    run("autograder", "grade", "submitted", "--out", tmp_path / "out", cwd=course)
    ours = {student: result["score"] for student, result in results_in(tmp_path / "out").items()}
    assert exported(course) == ours
    assert (ours["solved"], ours["untouched"], ours["half"]) == (100, 0, 19)


def test_our_marks_go_into_its_gradebook_and_hand_marks_survive(course, cardlab):
    answer = "## 2\n<script>alert(1)</script>\n\n[x](javascript:1)"
    work = written(course / "submitted/ada/blackjack", module_files() | {"answers.md": answer})
    written(work, {"timestamp.txt": "2026-03-02 21:05:33 UTC", "submission_secret.txt": "s"})

    def grade_and_export():
        cardlab("grade", course, "--out", "out")
        assert "Recorded 1 submission" in cardlab("export", "out", "--nbgrader", course)

    grade_and_export()
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        grades = gradebook.find_submission_notebook("experiment", "blackjack", "ada").grades
        (waiting,) = [grade for grade in grades if grade.needs_manual_grade]
        assert waiting.name == "answer_2"
        waiting.manual_score, waiting.needs_manual_grade = 3.5, False
        gradebook.db.commit()
    written(work, module_files(changed("twentyone", "(i + 1)", "(i)")))
    grade_and_export()
    assert exported(course) == {"ada": 100.5}

    run("nbgrader", "generate_feedback", "blackjack", cwd=course)
    feedback = course / "feedback/ada/blackjack"
    assert "Can j ever equal i?" in (feedback / "lab.html").read_text("utf-8")
    page = (feedback / "experiment.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert 'href="javascript:1' not in page
