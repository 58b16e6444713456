"""`build` and `release`: what students get, and what they must never get."""

import ast
import errno
import json
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.common.errors import UsageError
from autograder.common.text_files import read_toml
from autograder.staff.authoring.markers import starter_of
from autograder.staff.authoring.questions import guide
from autograder.staff.commands import build
from autograder.staff.release import kit
from corpus import REFERENCE
from shared.default_lab import LAB, course_from, course_with
from support import ROOT, module_files, run, written

BEGIN, END = "# BEGIN SOLUTION\n", "# END SOLUTION\n"


def test_nothing_generated_has_drifted(cardlab):
    assert cardlab("build", "--check") == ""
    assert set((ROOT / "assignments/blackjack").glob("*.py")) <= set(build.generated(course_with()))


def test_the_example_class_has_not_drifted():
    files = runpy.run_path(str(ROOT / "examples/make_class.py"))["class_files"]()
    for name, data in files.items():
        if name.endswith(".py"):  # Each Python version unparses a little differently.
            stored = (ROOT / "examples/class" / name).read_bytes()
            assert ast.dump(ast.parse(stored)) == ast.dump(ast.parse(data))


def test_build_does_not_overwrite_work(cardlab, tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "assignments", tmp_path / "assignments")
    monkeypatch.setattr(build, "ASSIGNMENTS", folder)
    written(folder, {"blackjack/card.py": REFERENCE["card"]})
    assert "card.py has work in it" in cardlab("build", expect=2)


@pytest.mark.parametrize(
    "source",
    [
        BEGIN,
        END,
        BEGIN + BEGIN + END,
        "# BEGIN SOLUTON\nx\n" + END,
        "#begin solution\nx\n#end solution\n",
    ],
)
def test_bad_markers_are_rejected(source):
    with pytest.raises(UsageError, match=r"x\.py, line \d"):
        starter_of(source, "x.py")


def test_the_starters_import_cleanly_and_keep_the_exams_names():
    for part in REFERENCE:
        assert run(f"blackjack.{part}", cwd=ROOT / "assignments").stderr == ""
    starters = "".join(path.read_text() for path in (ROOT / "assignments/blackjack").glob("*.py"))
    assert all(name in starters for name in ("readDeck =", "def printDeck", "def numOfCards"))


@pytest.mark.slow
def test_the_release_is_reproducible_and_spares_work(cardlab, released, tmp_path):
    out = shutil.copytree(released, tmp_path / "out")
    cardlab("release", "--out", "out")
    assert (out / "student.zip").read_bytes() == (released / "student.zip").read_bytes()
    with zipfile.ZipFile(out / "student.zip") as archive:
        names = archive.namelist()
    assert "blackjack-lab/.github/workflows/check.yml" in names
    assert [name for name in names if "staff" in name or "solutions" in name] == []

    for name in ("student/blackjack/card.py", "student/notes.txt", "nbgrader/gradebook.db"):
        work = written(shutil.copytree(released, tmp_path / name.replace("/", "-")), {name: "mine"})
        assert "is someone's work" in cardlab("release", "--out", work, expect=2)
        assert (work / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("leak", "said"),
    [
        (REFERENCE["stack"], "the solution to stack"),
        ("  cards[i],cards[j] = cards[j],cards[i]\n  j = generator.randrange(i+1)", None),
        (guide(LAB)[2].model_answer.replace("\n", " "), "model answer 2"),
        ((ROOT / "solutions/cases/scoring.py").read_text(), "hidden checks"),
        ("seed = 'a long and secret seed'", "seed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_leak_stops_the_release(leak, said):
    with pytest.raises(UsageError, match=said or "the solution to twentyone"):
        kit.refuse_leaks({"README.md": leak.encode()}, course_with(seed="a long and secret seed"))


@pytest.mark.slow
def test_a_kit_that_marks_wrongly_is_not_released():
    course = course_from("[parts]\nassigned = ['stack']", "x")
    files = kit.kit_files(course)
    with pytest.raises(UsageError, match="starters should score 0"):
        kit.try_out(files | {"blackjack/stack.py": REFERENCE["stack"].encode()}, course)
    table = "autograder/_data/assignment/_tables/cases.stack.json"
    with pytest.raises(UsageError, match="solutions should get full marks"):
        kit.try_out(files | {table: files[table].replace(b"'a'", b"'q'")}, course)


def test_a_kit_follows_the_course_and_keeps_its_secrets(cardlab, tmp_path):
    settings = (
        "title = 'Exam'\nseed = 'hush'\n[parts]\nprovided = ['card', 'scoring', 'stack']\n"
        "assigned = ['deck', 'simple_shuffle']\n[points]\ndeck = 5\n"
        "[deadline]\ndue = 2027-03-02T12:00:00+01:00\n[extensions]\naquill = 2027-03-09\n"
    )
    written(tmp_path, {"exam.toml": settings})
    cardlab("release", "--out", "out", "--course", "exam.toml")
    student = tmp_path / "out/student"
    everything = b"".join(path.read_bytes() for path in student.rglob("*") if path.is_file())
    assert b"hush" not in everything
    assert b"aquill" not in everything
    assert not {"game.py", "answers.md", "experiment.ipynb"} & {p.name for p in student.rglob("*")}
    assert "Tuesday 02 March 2027, 12:00" in (student / "README.md").read_text()

    written(student, module_files({n: "" for n in REFERENCE if n != "deck"}) | {"random.py": "1/0"})
    result = json.loads(run("autograder", "check", "--json", cwd=student, expect=1).stdout)
    assert (result["score"], result["max_score"]) == (5, 15)
    assert "invalid choice" in run("autograder", "grade", cwd=student, expect=2).stderr


def test_the_kit_needs_what_the_package_needs():
    needs = read_toml(ROOT / "pyproject.toml")["project"]["dependencies"]
    students = kit.template("requirements.txt").decode().splitlines()
    assert students == needs[: len(students)]
    assert not {"jinja2", "nbformat"} & {need.partition(">")[0] for need in students}


@pytest.mark.parametrize(
    ("folder", "file"), [(".", "blackjack/reader.py"), ("blackjack", "reader.py")]
)
def test_a_file_of_the_kit_can_be_run_directly(released, tmp_path, folder, file):
    trial = '\nif __name__ == "__main__":\n    print(len(read_deck()))\n'
    own = shutil.copytree(released / "student", tmp_path / "kit")
    written(own, module_files({"reader": REFERENCE["reader"] + trial}))
    done = subprocess.run([sys.executable, file], cwd=own / folder, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("52\n", "")


@pytest.mark.slow
def test_a_release_that_met_a_full_disk_can_be_run_again(cardlab, tmp_path, monkeypatch):
    write, writes = Path.write_bytes, []

    def until_full(path, data):
        if "release" in path.parts and len(writes) == 30:
            write(path, data[:5])
            raise OSError(errno.ENOSPC, "No space left on device")
        writes.extend([path] if "release" in path.parts else [])
        return write(path, data)

    with monkeypatch.context() as full_disk:
        full_disk.setattr(Path, "write_bytes", until_full)
        assert "No space left" in cardlab("release", "--out", "release", expect=2)
    cardlab("release", "--out", "release")
    assert (tmp_path / "release/web/index.html").exists()
