"""Whole journeys, in fresh environments outside the checkout. These need pip's index.

CARDLAB_TEST_PYTHONS may list more interpreters to try the kit on, separated like PATH.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.checking.collection import collect_checks
from autograder.common.archives import zipped
from autograder.common.text_files import read_toml
from corpus import REFERENCE
from shared.default_lab import LAB
from support import (
    ROOT,
    changed,
    environment,
    module_files,
    results_in,
    run,
    scores,
    unzipped,
    written,
)

PYTHONS = [
    sys.executable,
    *filter(None, os.environ.get("CARDLAB_TEST_PYTHONS", "").split(os.pathsep)),
]
pytestmark = pytest.mark.slow
EXAMPLE_SCORES = [100, 95.25, 94.5, 65, 98.5, 0]


@pytest.mark.parametrize("base_python", PYTHONS)
def test_from_release_to_gradebook(released, tmp_path, cardlab, base_python):
    kit = (
        unzipped(released / "student.zip", tmp_path / "Zo\xeb's travaux pratiques")
        / "blackjack-lab"
    )
    python = environment(kit / ".venv", "pip", python=base_python)
    said = run("autograder", "check", cwd=kit, python=python, expect=2).stderr
    assert "python -m pip install -r requirements.txt" in said
    run("pip", "install", "--quiet", "-r", "requirements.txt", cwd=kit, python=python)

    def student(*arguments, expect=0):
        return run(*arguments, cwd=kit, python=python, expect=expect).stdout

    assert json.loads(student("autograder", "check", "--json", expect=1))["score"] == 0
    some = {part: REFERENCE[part] for part in ("card", "scoring", "stack")}
    some |= changed("twentyone", "(i + 1)", "(i)")
    written(kit, {f"blackjack/{part}.py": source for part, source in some.items()})
    answers = (kit / "answers.md").read_text().replace("YOUR ANSWER HERE", "It repeats.", 1)
    written(kit, {"answers.md": answers})
    assert json.loads(student("autograder", "check", "--json", expect=1))["score"] == 40.5
    assert "shuffle_deck(cards" in student("autograder", "trace")
    student("autograder", "submit")

    hand_in = {"marshzoe_4103_88031_submission.zip": (kit / "submission.zip").read_bytes()}
    gradebook = 'Student,ID,Section,Lab (5521)\nPoints Possible,,,120\n"Marsh, Zoe",4103,A,\n'
    written(tmp_path, {"submissions.zip": zipped(hand_in), "canvas.csv": gradebook})
    cardlab("grade", "submissions.zip", "--out", "graded")
    assert results_in(tmp_path / "graded")["4103"]["answers"] == {"1": "It repeats."}
    sheet = tmp_path / "graded/marks.csv"
    sheet.write_text(sheet.read_text().replace("4103,marshzoe,", "4103,marshzoe,3.5"))
    cardlab("export", "graded", "--gradebook", "canvas.csv")
    with (tmp_path / "graded/upload/canvas.csv").open(newline="") as file:
        assert list(csv.reader(file))[-1] == ["Marsh, Zoe", "4103", "A", "45.75"]

    written(kit, module_files())
    assert "All checks pass." in student("autograder", "check")
    written(kit, {"test_mine.py": "from blackjack.card import Card\ndef test(): assert Card(1, 0)"})
    examples = len(list(kit.glob("my_tests/test_*.py")))  # Each has one test.
    assert f"{len(collect_checks(LAB)) + examples + 1} passed" in student("pytest", "-q")
    assert "1 passed" in student(
        "pytest", "autograder/_data/assignment/checks/test_card.py::test_getters"
    )


@pytest.fixture
def repository(tmp_path):
    """A git repository of the checkout as it is now, with stray files that must not be packed."""
    folder = tmp_path / "repository"
    for name in ("autograder", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "cards.txt"):
        shutil.copy(ROOT / name, folder)
    written(folder, {"solutions/marks.csv": "x", "solutions/checks/notes.txt": "x"})
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("route", ["wheel", pytest.param("git", marks=pytest.mark.thorough)])
def test_an_installed_copy_grades_and_releases(repository, released, tmp_path, route):
    source = f"git+{repository.as_uri()}"
    if route == "wheel":
        run("build", "--wheel", "--no-isolation", "--outdir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
        with zipfile.ZipFile(source) as wheel:
            names = [name for name in wheel.namelist() if ".dist-info/" not in name]
        assert all(name.startswith("autograder/") for name in names)
        assert not [name for name in names if name.endswith((".csv", "notes.txt", ".pyc"))]
    python = environment(tmp_path / "environment", source)
    elsewhere = written(tmp_path / "elsewhere", {})
    command = [python.with_name("cardlab"), "grade", ROOT / "examples/class", "--out", "out"]
    subprocess.run(command, cwd=elsewhere, check=True, capture_output=True)
    assert [r["score"] for r in results_in(elsewhere / "out").values()] == EXAMPLE_SCORES
    shutil.copy(released.parent / "course-seed.toml", elsewhere)
    run("autograder", "release", "--out", "kit", cwd=elsewhere, python=python)
    for name in ("student.zip", "gradescope.zip"):
        assert (elsewhere / "kit" / name).read_bytes() == (released / name).read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
@pytest.mark.parametrize(
    "base_python",
    [PYTHONS[0], *(pytest.param(each, marks=pytest.mark.thorough) for each in PYTHONS[1:])],
)
def test_gradescope_in_a_stand_in_of_its_folders(tmp_path, cardlab, base_python):
    settings = "[deadline]\ndue = 2026-03-02T12:00:00-05:00\npercent_per_day = 10\n"
    written(tmp_path, {"course.toml": settings + '[extensions]\n"bo@example.invalid" = 2026-03-09'})
    cardlab("release", "--out", "release")
    root = tmp_path / "autograder"
    unzipped(tmp_path / "release/gradescope.zip", root / "source")
    shutil.copy(root / "source/run_autograder", root)
    written(tmp_path / "bin", {}).joinpath("python3").symlink_to(os.path.realpath(base_python))
    path = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    subprocess.run(["bash", root / "source/setup.sh"], env=path, check=True, capture_output=True)

    wrong = changed("card", "return self._rank", "return self._suit")
    wrong |= changed(
        "simple_shuffle", "len(deck) // 2", "len(deck) // (3 if 53 < len(deck) < 104 else 2)"
    )
    written(root / "submission", module_files(wrong))
    shutil.copytree(root / "submission", tmp_path / "class/ada")
    cardlab("grade", "class", "--out", "out")
    ours = results_in(tmp_path / "out")["ada"]
    own_date = {"assignment": {"due_date": "2026-03-05T00:00:00.000000-08:00"}}
    for user, share in (({"email": "bo@example.invalid"}, 1), (own_date, 1), ({"sid": "7"}, 0.9)):
        metadata = {"created_at": "2026-03-02T10:00:00.5-08:00", "users": [user]}
        written(root, {"submission_metadata.json": json.dumps(metadata)})
        subprocess.run(["bash", "run_autograder"], cwd=root, check=True, capture_output=True)
        results = json.loads((root / "results/results.json").read_bytes())
        assert results["score"] == pytest.approx(ours["score"] * share, abs=0.01)
    assert sum(test["score"] for test in results["tests"]) == ours["score"]
    assert scores(ours)["simple_shuffle"] == 9.5  # With slip credit.
    (hidden,) = [t for t in results["tests"] if t["name"].startswith("simple_shuffle: A shoe")]
    said, _, own_line = hidden["output"].partition("Look at simple_shuffle.py")
    assert not any(character.isdigit() for character in said)
    assert own_line.count("\n") == 1
    assert (results["stdout_visibility"], hidden["visibility"]) == ("hidden", "visible")


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescopes_setup_refuses_an_old_python(released, tmp_path):
    old = f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 8)\n"
    old += "print('Python 3.8') if sys.argv[1] == '--version' else exec(sys.argv[2])"
    (written(tmp_path, {"python3": old}) / "python3").chmod(0o755)
    script = unzipped(released / "gradescope.zip", tmp_path / "source") / "setup.sh"
    path = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", script], env=path, capture_output=True, text=True)
    assert (done.returncode, "this image has Python 3.8" in done.stderr) == (1, True)


@pytest.mark.thorough
def test_the_lowest_versions_that_we_declare(repository, tmp_path):
    declared = read_toml(ROOT / "pyproject.toml")["project"]["dependencies"]
    lowest = [requirement.replace(">=", "==", 1) for requirement in declared]
    python = environment(tmp_path / "environment", repository, *lowest)
    failing = "def test_mine():\n    assert [1, 2] == [1, 3]\n"
    files = module_files() | {"blackjack/empty.py": "", "my_tests/test_stack.py": failing}
    work = written(tmp_path / "class/ada", files | {"answers.md": "1. Zo\xeb".encode("cp1252")})

    def cardlab(*arguments):
        return run("autograder", *arguments, cwd=tmp_path, python=python).stdout

    assert "assert [1, 2] == [1, 3]" in " ".join(cardlab("check", work).split())
    cardlab("submit", work, "--out", "class/bo.zip")
    cardlab("grade", "class", "--out", "out")
    results = results_in(tmp_path / "out").values()
    assert [(r["score"], r["answers"]) for r in results] == [(100, {"1": "Zo\xeb"})] * 2
    cardlab("release", "--out", "release")
