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
from support import FULL_MARKS, module_files, results_in, run, unzipped, written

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
