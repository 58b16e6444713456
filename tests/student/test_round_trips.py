"""Whatever a student writes comes back from a download, and reaches the marker, unchanged."""

import base64
import json
import shutil

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from autograder.student.browser import opening, transfer
from autograder.student.handed_out import exercise_files
from corpus import REFERENCE
from shared.default_lab import course_with
from support import ROOT, results_in, unzipped, written

STARTERS = exercise_files(course_with())
AWKWARD = [
    "", "## 2", "Question 1: as before", "1. Pick", "> quoted", "YOUR ANSWER HERE", "for me", "  ",
    "<!-- end of answer -->", "\\<!-- answer 2 -->", "```", "\tZo\xeb \u674e \U0001f0a1",
    "%%part card", "0~0",
]  # fmt: skip
# A browser's editors hold no carriage return, and no text has a zero or a byte order mark.
letters = st.characters(exclude_categories=["Cs"], exclude_characters="\r\0\ufeff")
texts = st.lists(st.sampled_from(AWKWARD) | st.text(letters, max_size=30), max_size=5).map(
    "\n".join
)
answers = st.dictionaries(st.sampled_from("1234"), texts.filter(str.strip))
PATHS = [
    "blackjack/card.py", "blackjack/stack.py", "blackjack/tools.py", "my_tests/test_stack.py",
    "my_tests/test_more.py", "warmups/lamp.py", "try_it.py", "backups/card.py.1.bak",
    "examples/start-1a2b-1.py",
]  # fmt: skip


@st.composite
def work(draw):
    files = {}
    for path in draw(st.lists(st.sampled_from(PATHS), unique=True, min_size=1)):
        solved = REFERENCE.get(path.removeprefix("blackjack/").removesuffix(".py"), "")
        start = draw(st.sampled_from(["", STARTERS.get(path, ""), solved]))
        files[path] = start + draw(texts) + "# Mine"
    return files


@pytest.fixture(autouse=True)
def in_a_kit(monkeypatch):
    monkeypatch.setattr(transfer, "PACKAGE", ROOT / "assignments" / "autograder")


def download(files, answers):
    everything = STARTERS | files
    checked = {p: t for p, t in everything.items() if p.startswith(("blackjack/", "my_tests/"))}
    others = {path: text for path, text in everything.items() if path not in checked}
    return transfer.make_zip(checked, others, answers, {})


@given(work(), answers)
@example({"blackjack/card.py": STARTERS["blackjack/card.py"] + "# Only a note"}, {})
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_download_and_open(files, answers):
    opened = opening.open_files({"submission.zip": download(files, answers)})
    assert (opened["files"], opened["answers"]) == (files, answers)


@given(work(), answers)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_submit_and_grade(cardlab, tmp_path, files, answers):
    for folder in ("kit", "class", "out"):
        shutil.rmtree(tmp_path / folder, ignore_errors=True)
    files = {path: text for path, text in files.items() if not path.startswith("examples/")}
    files["blackjack/scoring.py"] = REFERENCE["scoring"] + "# Mine"
    downloaded = written(tmp_path, {"got.zip": base64.b64decode(download(files, answers))})
    written(tmp_path / "kit", STARTERS | files)
    if answers:
        shutil.copy(unzipped(downloaded / "got.zip", tmp_path / "got") / "answers.md", "kit")
    cardlab("submit", "kit", "--out", "class/ada.zip")
    assert (tmp_path / "class/ada.zip").read_bytes() == (tmp_path / "got.zip").read_bytes()

    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    result = results_in(tmp_path / "out")["ada"]
    assert result["answers"] == {number: text.strip() for number, text in answers.items()}
    (saved,) = (tmp_path / "out/hand-ins/ada").glob("*.json")
    for name, source in json.loads(saved.read_bytes())["modules"].items():
        assert source == files.get(f"blackjack/{name}.py", files.get(f"my_tests/{name}.py"))
