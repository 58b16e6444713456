"""What students made with the second release (commit c0e0854) still works.

second_release/ holds its kit, and that kit's notebooks with the solutions and two answers filled
in. tests/web opens its browser storage.
"""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from corpus import BASE
from support import FULL_MARKS, append, module_files, results_in, run, unzipped, written

OLD = Path(__file__).parent / "second_release"
ANSWERS = {"1": "It repeats.", "3": "1. Pick.\n2. Swap."}


def test_its_notebooks_are_handed_in_whole(cardlab, tmp_path):
    cardlab("submit", unzipped(OLD / "notebooks.zip", tmp_path / "work"))
    result = json.loads(cardlab("check", "work/submission.zip", "--json"))
    assert (result["score"], result["answers"], result["attention"]) == (FULL_MARKS, ANSWERS, [])


@pytest.mark.slow
def test_its_notebook_runs_on_todays_kit(released, tmp_path):
    kit = unzipped(OLD / "notebooks.zip", shutil.copytree(released / "student", tmp_path / "kit"))
    book = nbformat.read(kit / "lab.ipynb", 4)
    NotebookClient(book, timeout=300, resources={"metadata": {"path": str(kit)}}).execute()
    shown = [out.get("data", {}) for cell in book.cells for out in cell.get("outputs", [])]
    marks = [data["text/plain"] for data in shown if data.keys() == {"text/plain"}]
    assert float(marks[-1]) == FULL_MARKS


@pytest.mark.slow
def test_its_kit_and_what_that_submits_are_graded(cardlab, tmp_path):
    kit = unzipped(OLD / "student.zip", tmp_path / "class/whole") / "blackjack-lab"
    written(kit, module_files(BASE))
    run("autograder", "submit", "--out", tmp_path / "class/zipped.zip", cwd=kit)
    cardlab("grade", "class", "--out", "out")
    for result in results_in(tmp_path / "out").values():
        assert (result["score"], result["notes"], result["attention"]) == (FULL_MARKS, [], [])


NEW_PART = {
    "blackjack/counting.py": '''"""Counting the cards of one rank."""

from blackjack.card import Card


def count_aces(hand: list[Card]) -> int:
    """Return how many aces a list of cards holds, whichever way up they lie."""
    # BEGIN SOLUTION
    return sum(card.get_rank() == Card.ACE for card in hand)
    # END SOLUTION
''',
    "checks/test_counting.py": '''from autograder.plugin import Lab, Plain, Student, points, probe


@probe
def aces_in(lab: Lab, ranks: list[int]) -> Plain:
    return lab.plain(lab.count_aces(lab.cards(ranks)))


@points(1)
def test_counts(student: Student) -> None:
    """Every ace is counted, face up or face down"""
    call = "count_aces on A, 5 and a face-down A"
    if (got := student.run(aces_in, [1, 5, -1], call=call)) != 2:
        student.wrong(call, got, 2)
''',
    "checks/counting.toml": 'hints = ["Which getter tells you that a card is an ace?"]',
}


@pytest.mark.slow
def test_the_part_from_its_guide_works_once_it_is_moved(cardlab, tmp_path):
    cardlab("new", ".", "--from", "blackjack")
    written(
        tmp_path,
        NEW_PART | {"course.toml": '[parts]\nassigned = ["counting"]\nprovided = ["card"]'},
    )
    append(tmp_path / "assignment.toml", '[[part]]\nname = "counting"\npoints = 4')
    right = NEW_PART["blackjack/counting.py"]
    wrong = right.replace("sum(card.get_rank() == Card.ACE for card in hand)", "len(hand)")
    written(tmp_path / "class", {"right/counting.py": right, "wrong/counting.py": wrong})
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    scores = {name: result["score"] for name, result in results_in(tmp_path / "out").items()}
    assert scores == {"right": 4, "wrong": 0}
