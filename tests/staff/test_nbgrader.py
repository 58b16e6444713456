"""Real nbgrader, driven through a released course."""

import csv
import json
import re
import shutil

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.staff.release.kit import refuse_leaks
from corpus import REFERENCE
from shared.default_lab import course_with
from support import FULL_MARKS, changed, module_files, notebook_files, results_in, run, written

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
        rows = list(csv.DictReader(file))
    return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows}


@pytest.mark.thorough
def test_nbgrader_gives_the_same_marks_as_we_do(course, tmp_path):
    release = course / "release/blackjack"
    files = {str(p): p.read_bytes() for p in release.rglob("*") if p.is_file()}
    refuse_leaks(files, course_with())
    assert not (release / "autograder/staff").exists()
    assert "nbgrader submit blackjack" in (release / "lab.ipynb").read_text("utf-8")

    folders = {student: hand_in(course, student, modules) for student, modules in CLASS.items()}
    assert "Success!" in run("nbgrader", "validate", "lab.ipynb", cwd=folders["solved"]).stdout
    assert (
        "VALIDATION FAILED" in run("nbgrader", "validate", "lab.ipynb", cwd=folders["half"]).stdout
    )
    run("nbgrader", "autograde", "blackjack", cwd=course)
    run("nbgrader", "generate_feedback", "blackjack", cwd=course)
    assert "Your dealer draws on one more" in (
        course / "feedback/two-slips/blackjack/lab.html"
    ).read_text("utf-8")

    for_markers = (course / "autograded/solved/blackjack/lab.ipynb").read_text("utf-8")
    assert ("%%part stack" in for_markers, ".svg" in for_markers) == (True, False)

    run("autograder", "grade", "submitted", "--out", tmp_path / "out", cwd=course)
    ours = {student: result["score"] for student, result in results_in(tmp_path / "out").items()}
    assert exported(course) == ours
    assert (ours["solved"], ours["untouched"], ours["half"]) == (FULL_MARKS, 0, 20.25)


@pytest.mark.thorough
def test_our_marks_go_into_its_gradebook_and_hand_marks_survive(course, cardlab):
    answer = "## 2\n<script>alert(1)</script>\n\n[x](javascript:1)"
    work = written(course / "submitted/ada/blackjack", module_files() | {"answers.md": answer})
    written(work, {"timestamp.txt": "2026-03-02 21:05:33 UTC", "submission_secret.txt": "s"})

    def grade_and_export():
        cardlab("grade", course, "--out", "out")
        assert "Recorded 1 submission" in cardlab("export", "out", "--nbgrader", course)

    grade_and_export()
    assert exported(course) == {"ada": None}  # An answer is not marked yet.
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        grades = gradebook.find_submission_notebook("experiment", "blackjack", "ada").grades
        (waiting,) = [grade for grade in grades if grade.needs_manual_grade]
        assert waiting.name == "answer_2"
        waiting.manual_score, waiting.needs_manual_grade = 3.5, False
        gradebook.db.commit()
    written(work, module_files(changed("twentyone", "(i + 1)", "(i)")))
    grade_and_export()
    assert exported(course) == {"ada": FULL_MARKS - 1.75 + 3.5}

    run("nbgrader", "generate_feedback", "blackjack", cwd=course)
    feedback = course / "feedback/ada/blackjack"
    assert "no card ever stays" in (feedback / "lab.html").read_text("utf-8")
    assert ".svg" not in (course / "autograded/ada/blackjack/lab.ipynb").read_text("utf-8")
    page = (feedback / "experiment.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert 'href="javascript:1' not in page


@pytest.mark.thorough
def test_a_dropped_penalty_other_points_and_a_held_mark(course, cardlab):
    lab = hand_in(course, "ada", REFERENCE)

    def export(settings, expect=0):
        late = f"[deadline]\ndue = 2026-03-01T12:00:00Z\n{settings}"
        written(course, {"own.toml": late})
        cardlab("grade", course / "submitted", "--out", "out", "--course", course / "own.toml")
        return cardlab("export", "out", "--nbgrader", course, expect=expect)

    for percent, total in ((10, 80), (0, 100)):
        export(f"percent_per_day = {percent}")
        assert exported(course) == {"ada": total}
    assert "nothing was recorded" in export("[points]\ngame = 40", expect=2)
    export("")
    written(course.parent, {"out/marks.csv": "student,override\nada,50\n"})
    export("")
    assert exported(course) == {"ada": 50}
    written(lab, {"lab.ipynb": (lab / "lab.ipynb").read_text().replace("_suit", "_kind")})
    assert "ada: the work has changed since the override" in export("")
    assert exported(course) == {"ada": None}


@pytest.mark.thorough
def test_a_course_from_before_2_0_keeps_its_penalty_through_autograde(course, cardlab):
    config = course / "nbgrader_config.py"
    config.write_text(config.read_text().partition("# cardlab's late penalty")[0])
    late = "[deadline]\ndue = 2026-03-01T12:00:00Z\npercent_per_day = 10"
    hand_in(written(course, {"course.toml": late}), "ada", REFERENCE)
    cardlab("grade", course, "--out", "out", "--course", course / "course.toml")
    assert "were added to" in cardlab("export", "out", "--nbgrader", course)
    (course / "cardlab.json").unlink()
    written(course, {"autograded/ada/blackjack/late_percent.txt": "20"})
    assert exported(course) == {"ada": 80}
    assert "were added to" not in cardlab("export", "out", "--nbgrader", course)

    # What formgrader's Autograde button runs.
    run("nbgrader", "autograde", "blackjack", "--student", "ada", "--force", cwd=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission("blackjack", "ada").late_submission_penalty == 20
    assert exported(course) == {"ada": 80}


def test_the_whole_route_with_nbgraders_own_commands(course, cardlab, tmp_path):
    (course / "exchange").mkdir(mode=0o777)
    (course / "course.toml").write_text(
        "[deadline]\ndue = 2020-01-01T00:00:00Z\npercent_per_day = 10\nmax_percent = 25"
    )
    home = written(tmp_path / "home", {})
    student = (
        f"--Exchange.root={course / 'exchange'}",
        f"--Exchange.cache={home / 'cache'}",
        "--course=cardlab",
    )
    run("nbgrader", "release_assignment", "blackjack", cwd=course)
    run("nbgrader", "fetch_assignment", "blackjack", *student, cwd=home)
    book = json.loads(notebook_files(answers={1: "It repeats."})["experiment.ipynb"])
    outputs = [{"data": {"image/png": "UE5H"}}, {"data": {"text/html": "<script>x</script>"}}]
    book["cells"].insert(1, {"cell_type": "code", "source": "my_own_plot()", "outputs": outputs})
    written(home / "blackjack", module_files() | {"experiment.ipynb": json.dumps(book)})
    run("nbgrader", "submit", "blackjack", *student, cwd=home)
    run("nbgrader", "collect", "blackjack", cwd=course)
    (name,) = (path.name for path in (course / "submitted").iterdir())
    written(course, {"submitted/empty/blackjack/essay.rtf": "x"})
    cardlab("grade", course, "--out", "out", "--course", course / "course.toml")
    written(tmp_path, {"out/marks.csv": f"student,comment\n{name},Well argued."})
    assert "empty: no part is started" in cardlab("export", "out", "--nbgrader", course)

    directory = CourseDirectory(root=str(course))
    assert NbGraderAPI(directory).get_autograded_students("blackjack") == {name}
    cells = json.loads((course / f"autograded/{name}/blackjack/experiment.ipynb").read_bytes())[
        "cells"
    ]
    assert (cells[1]["source"], cells[1]["outputs"][0]["data"]) == (
        ["my_own_plot()"],
        {"image/png": "UE5H"},
    )
    assert "<script>" not in json.dumps(cells)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_grade("answer_1", "experiment", "blackjack", name)
        grade.manual_score, grade.needs_manual_grade = 4, False
        gradebook.db.commit()
    run("nbgrader", "generate_feedback", "blackjack", cwd=course)
    pages = "".join(p.read_text("utf-8") for p in course.glob(f"feedback/{name}/blackjack/*.html"))
    assert sorted(re.findall(r"penalty \(Score: -([\d.]+)", pages)) == ["1.0", "25.0"]
    assert exported(course) == {name: FULL_MARKS + 4 - 26}
    run("nbgrader", "release_feedback", "blackjack", cwd=course)
    assert "Well argued." in (course / f"feedback/{name}/blackjack/lab.html").read_text("utf-8")

    written(course / f"submitted/{name}/blackjack", {"answers.md": "## 1\nSomething else."})
    cardlab("grade", course, "--out", "out")
    assert f"so mark it again there: {name}" in cardlab("export", "out", "--nbgrader", course)
