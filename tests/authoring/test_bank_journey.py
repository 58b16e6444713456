"""examples/bank goes the whole way, with a wheel that is installed outside the checkout."""

import json
import re
import shutil
import subprocess

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from shared.browser import PYODIDE, served, wait_until_idle
from shared.marking_page import marking_page
from support import ROOT, environment, results_in, run, unavailable, unzipped, written
from web.pages import downloaded, finished, visit, write

pytestmark = pytest.mark.slow
SOLVED = (ROOT / "examples/bank/class/ada-finished/account.py").read_text()


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """Its folder after a release and a run of the notebook, and the Python that has the wheel."""
    if not PYODIDE.is_dir():
        unavailable("Pyodide is not installed")
    home = tmp_path_factory.mktemp("bank")
    run("build", "--wheel", "--no-isolation", "--outdir", home, ROOT)
    python = environment(home / "environment", *home.glob("*.whl"))
    folder = shutil.copytree(ROOT / "examples/bank", home / "bank-lab")
    run(
        "autograder", "release", "--out", "release", "--pyodide", PYODIDE, cwd=folder, python=python
    )

    kit = shutil.copytree(folder / "release/student", home / "notebook kit")
    book = nbformat.read(kit / "lab.ipynb", 4)
    cells = {cell.id: cell for cell in book.cells}
    cells["part_account"].source = f"%%part account\n{SOLVED}"
    cells["answer_1"].source = "From the notebook."
    NotebookClient(book, timeout=120, resources={"metadata": {"path": str(kit)}}).execute()
    assert cells["check_account"].outputs[-1].data["text/plain"] == "15.0"
    nbformat.write(book, kit / "lab.ipynb")
    run("autograder", "submit", "--out", folder / "class/cy.zip", cwd=kit)
    return folder, python


def test_its_kit_has_no_word_of_cards(bank):
    words = re.compile(r"(?i)blackjack|\b(cards?|decks?|dealer|aces?)\b")
    for path in (bank[0] / "release/student").rglob("*.*"):
        assert not path.is_file() or not words.search(path.read_text("utf-8")), path
    assert not words.search((bank[0] / "release/web/index.html").read_text("utf-8"))


def test_from_the_browser_to_the_gradebook(bank, context):
    folder, python = bank
    with served(folder / "release/web") as address:
        page = context.new_page()
        page.goto(f"{address}/#account")
        wait_until_idle(page)
        write(page, SOLVED.replace("self._cents += amount", "self._cents -= amount"))
        expect(finished(page, "Check")).to_contain_text("self._cents -= amount")
        write(page, SOLVED)
        finished(page, "Check")
        expect(page.locator("#total")).to_have_text("15/15")
        visit(page, "questions")
        page.get_by_label("Question 1 (3 points)").fill("From the browser.")
        downloaded(page, folder / "class/dee.zip")

    run("autograder", "grade", "class", "--out", "graded", cwd=folder, python=python)
    results = results_in(folder / "graded")
    assert [result["score"] for result in results.values()] == [15, 14.5, 15, 15]
    assert [results[name]["answers"]["1"][9:-1] for name in ("cy", "dee")] == [
        "notebook",
        "browser",
    ]
    with marking_page(folder / "graded", str(python), folder.parent) as address:
        page.goto(address)
        expect(page.get_by_text("Otherwise anyone could add")).to_be_visible()
        with page.expect_response(lambda response: "/set" in response.url):
            page.keyboard.press("1")
    book = "Student,ID,SIS Login ID,Section,Bank lab (1)\nAda,1,ada-finished,A,\nCy,2,cy,A,\n"
    written(folder, {"book.csv": book})
    run("autograder", "export", "graded", "--gradebook", "book.csv", cwd=folder, python=python)
    assert "ada-finished,A,17" in (folder / "graded/upload/book.csv").read_text()


@pytest.mark.thorough
def test_nbgrader_and_gradescope(bank, tmp_path):
    folder, python = bank
    course = shutil.copytree(folder / "release/nbgrader", tmp_path / "course")
    run("nbgrader", "generate_assignment", "bank", cwd=course)
    work = shutil.copytree(course / "release/bank", course / "submitted/ada/bank")
    written(work, {"bank/account.py": SOLVED, "answers.md": "1. A copy."})
    run("nbgrader", "autograde", "bank", cwd=course)
    run("autograder", "grade", "submitted", "--out", tmp_path / "out", cwd=course)
    written(tmp_path, {"out/marks.csv": "student,q1\nada,2\n"})
    run("autograder", "export", tmp_path / "out", "--nbgrader", course, cwd=tmp_path)
    run("nbgrader", "export", cwd=course)
    assert (course / "grades.csv").read_text().strip().endswith(",17.0,18.0")

    source = unzipped(folder / "release/gradescope.zip", tmp_path / "source")
    metadata = json.dumps({"created_at": "2026-03-02T10:00:00-08:00", "users": [{}]})
    written(tmp_path, {"submission/account.py": SOLVED, "submission_metadata.json": metadata})
    command = [python, "-m", "autograder.staff.gradebooks.gradescope", tmp_path]
    subprocess.run(command, cwd=source, check=True)
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == 15
