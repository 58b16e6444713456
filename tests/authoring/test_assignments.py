"""The engine knows no assignment, and an assignment knows only plugin.py."""

import ast
import re
import shutil

import pytest

from autograder.checking import solution
from autograder.sandbox.worker.comparable import as_data
from shared.default_lab import LAB
from support import ROOT, append, results_in, written

BANK = ROOT / "examples/bank"
GRADE = ("grade", "class", "--out", "out", "--jobs", 1)


def test_no_name_of_the_lab_is_in_the_engine():
    ordinary = {"reader", "stack", "notation", "game", "__init__"}
    names = {*LAB.parts, *LAB.homes, *LAB.given, "blackjack", "cards", "dealer"} - ordinary
    pattern = re.compile(rf"\b({'|'.join(names)})\b")
    sources = [*(ROOT / "autograder").rglob("*"), *(ROOT / "frontend").glob("[lmc]*/*")]
    found = {
        (path.name, name)
        for path in sources
        if path.suffix in (".py", ".toml", ".md", ".html", ".ts", ".css", ".ini")
        for name in pattern.findall(path.read_text("utf-8"))
    }
    assert found == set()


def test_the_lab_imports_nothing_of_cardlab_but_the_plugin():
    """So that a copy of it survives an upgrade."""
    for path in LAB.folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and "autograder" in ast.unparse(node):
                assert getattr(node, "module", "") == "autograder.plugin", path


@pytest.fixture
def bank(tmp_path):
    return shutil.copytree(BANK, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("file", ["checks/account.toml", "bank/account.py", "cases/account.py"])
def test_any_change_to_the_folder_causes_a_regrade(cardlab, bank, file):
    cardlab(*GRADE)
    assert "(2 unchanged)" in cardlab(*GRADE)
    append(bank / file, "# Changed.")
    assert "unchanged" not in cardlab(*GRADE)


def test_a_graded_folder_can_be_marked_without_its_assignment(cardlab, bank, monkeypatch):
    cardlab(*GRADE)
    elsewhere = written(bank / "elsewhere", {"book.csv": "Student,ID,Section,Bank (1)\nX,7,A,\n"})
    shutil.move(bank / "out", elsewhere)
    (bank / "assignment.toml").unlink()
    monkeypatch.chdir(elsewhere)
    written(elsewhere, {"out/marks.csv": "student,q1\nada-finished,2.5\n"})
    cardlab("grade", "--out", "out")
    result = results_in(elsewhere / "out")["ada-finished"]
    assert (result["total"], result["max_total"]) == (17.5, 18)


def test_a_hand_in_cannot_name_the_assignment_whose_checks_we_run(cardlab, bank):
    work = shutil.copytree(BANK, bank / "work")
    written(work, {"course.toml": 'assignment = "."', "checks/test_account.py": "1 / 0"})
    assert "15/15" in cardlab("check", "work")


@pytest.mark.parametrize(
    ("got", "expected", "is_equal"),
    [
        (8.0, 8, True),
        (0.1 + 0.2, 0.3, True),
        (0.31, 0.3, False),
        (10**20 + 1, 10**20, False),
        ("8", 8, False),
        (None, 0, False),
        ([1, 2], (1, 2), False),
        ({2.0, 1}, {1, 2}, True),
        ({"b": [1], "a": 2}, {"a": 2, "b": [1]}, True),
        ({"a": 1}, {"a": 2}, False),
        (iter([1, 2]), [1, 2], False),
        (iter([0, 1]), range(2), True),
        (type("Yes", (int,), {"__eq__": lambda *_: True})(1), 2, False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_are_compared_as_python_would(got, expected, is_equal):
    assert solution.is_equal(as_data(got), as_data(expected)) == is_equal


def test_a_lesson_can_use_data_files_and_any_plain_constant(cardlab, tmp_path):
    cardlab("new", ".")
    description = (tmp_path / "assignment.toml").read_text()
    lesson = (
        "# Title\n\nA share of {{ SHARE }}, in {{ LANGUAGE }}.\n\n"
        "```python\nwith open('poem.txt') as file:\n    print(file.read())\n```\n\n"
        "```output\nRoses\n```\n"
    )
    written(
        tmp_path,
        {
            "assignment.toml": f'files = ["poem.txt"]\n{description}',
            "poem.txt": "Roses",
            "lesson/counting.md": lesson,
        },
    )
    append(tmp_path / "words/counting.py", 'SHARE = -0.5\nLANGUAGE = "Welsh"')
    cardlab("release", "--out", "release")
    shown = (tmp_path / "release/student/lessons/counting.md").read_text()
    assert "A share of -0.5, in Welsh." in shown


def test_export_waits_for_a_regrade_only_if_the_assignment_has_changed(cardlab, bank):
    written(bank, {"book.csv": "Student,ID,SIS Login ID,Section,Bank (1)\nA,1,ada-finished,A,\n"})
    export = ("export", "out", "--gradebook", "book.csv", "--provisional")
    cardlab(*GRADE)
    cardlab(*export)
    append(bank / "bank/account.py", "# Changed.")
    assert "has changed since these were graded" in cardlab(*export, expect=2)
