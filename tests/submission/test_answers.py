"""No written answer is lost, wherever it was typed."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.submission.answers import read_answers
from corpus import REFERENCE
from shared.default_lab import LAB, load_work
from support import ROOT, graded_folder, notebook_files, written

TEMPLATE = (ROOT / "assignments/answers.md").read_text("utf-8")


def loaded(folder, files):
    return load_work(written(folder, files | {"card.py": REFERENCE["card"]}))


@pytest.mark.parametrize(
    "text",
    [
        "## 1. It repeats.\n## 2. It picks.",
        "##\xa01.\r\nIt repeats.\r\n##2\r\nIt picks.",
        "1. It repeats.\n2) It picks.",
        "**1.** It repeats.\n\n**2.** It picks.",
        "QUESTION 1:\nIt repeats.\nq2\nIt picks.",
        "## 2\nIt picks.\n## 1\nIt repeats.",
        "## 1\nIt repeats.\n### 2\nIt picks.",
        "# My answers\n\nAnswer 1 - It repeats.\n\nAnswer 2: It picks.",
        TEMPLATE.replace("YOUR ANSWER HERE", "It repeats.", 1).replace(
            "YOUR ANSWER HERE", "It picks.", 1
        ),
        TEMPLATE.replace("you notice?\n", "you notice? It repeats.\n", 1).replace(
            "works.\n", "works.\n> It picks.\n"
        ),
    ],
)
def test_every_way_of_numbering(tmp_path, text):
    submission = loaded(tmp_path, {"answers.md": text})
    found = {number: answer.lstrip("> ") for number, answer in submission.answers.items()}
    assert (found, submission.answer_flags) == ({1: "It repeats.", 2: "It picks."}, [])


@pytest.mark.parametrize("heading", ["## {}.", "{}.", "Question {}:", "**{}.**"])
@pytest.mark.parametrize("step", ["### {}. Step", "## {}. Step", "{}. Step", "   {}) Step"])
def test_numbered_steps_stay_in_their_answer(tmp_path, heading, step):
    steps = "\n".join(step.format(number) for number in (1, 2, 3))
    bodies = ["One", steps, "Three", "Four"]
    text = "\n".join(f"{heading.format(n)}\n{body}" for n, body in enumerate(bodies, 1))
    answers = loaded(tmp_path, {"answers.md": text}).answers
    assert answers == {1: "One", 2: steps.strip(), 3: "Three", 4: "Four"}


@given(
    st.lists(
        st.sampled_from(["", "## 1", "### 2.", "> ", "3. ", "Q4: ", "# ", "**2** ", "7. "]),
        max_size=8,
    )
)
def test_every_word_is_kept_somewhere(starts):
    text = "Intro\n" + "\n".join(f"{start} word{n}x" for n, start in enumerate(starts))
    kept = " ".join(piece for _, piece in read_answers(text, LAB))
    assert [n for n in range(len(starts)) if f"word{n}x" not in kept] == []


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("markdown", "More."),
        ("markdown", "### Results\nMore."),
        ("markdown", "**Answer 2 (continued).** More."),
        ("code", "# More."),
        ("code", "More. It is fair, I think"),
    ],
)
def test_an_answer_goes_on_in_the_next_cell(tmp_path, kind, text, has_ids):
    book = json.loads(notebook_files(answers={2: "First."})["experiment.ipynb"])
    at = [cell["id"] for cell in book["cells"]].index("answer_2")
    book["cells"].insert(at + 1, {"cell_type": kind, "source": text, "id": "5f0c"})
    if not has_ids:
        book["cells"] = [{key: c[key] for key in ("cell_type", "source")} for c in book["cells"]]
    answers = loaded(tmp_path, {"experiment.ipynb": json.dumps(book)}).answers
    assert (list(answers), answers[2][:6], "More." in answers[2]) == ([2], "First.", True)


@pytest.mark.parametrize("heading", ["**3.**", "## 3."])
def test_a_short_answer_in_the_questions_own_words_is_kept(heading):
    assert read_answers(f"{heading} Fisher-Yates.", LAB) == [(3, "Fisher-Yates.")]


def test_a_list_numbered_as_markdown_allows_is_four_answers():
    assert read_answers("1. A\n1. B\n\n1. C\n1. D", LAB) == [(1, "A"), (2, "B"), (3, "C"), (4, "D")]
    assert {number for number, _ in read_answers("## 1.\n1. A\n1. B\n1. C", LAB)} == {1}


def test_untouched_files_hold_no_answers(tmp_path):
    names = ("answers.md", "README.md", "lab.ipynb", "experiment.ipynb", "cards.txt")
    submission = loaded(
        tmp_path, {name: (ROOT / "assignments" / name).read_bytes() for name in names}
    )
    assert (submission.answers, submission.answer_flags) == ({}, [])


@pytest.mark.parametrize(
    "name", ["answers.md", "report.pdf", "Lab 3.docx", "scan.jpg", "onlinetext.html", "notes.txt"]
)
def test_what_cannot_be_placed_is_kept_and_flagged(cardlab, tmp_path, name):
    result = graded_folder(cardlab, tmp_path, {"card.py": REFERENCE["card"], name: "It repeats."})
    assert name in result["attention"][0]
    copies = [path.read_text() for path in (tmp_path / "out").glob("files/ada/*")]
    assert "It repeats." in (result["answers"]["0"], *copies)
    assert not list((tmp_path / "out").glob("files/ada/*.html"))
    page = (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    assert (page.count("not marked yet"), page.count("no answer")) == (4, 0)


def test_a_file_for_each_question(tmp_path):
    files = {"q1.txt": "One", "Answer 2.md": "1. Pick\n2. Swap\n3. Repeat", "q3": "Three"}
    assert loaded(tmp_path, files).answers == {1: "One", 2: files["Answer 2.md"], 3: "Three"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("writeup", "1. One\n3. Three"),
        ("answers.py", "# 1. One\n# 3. Three"),
        ("answers.md", "## 1\nOne\n## Which shuffle is better\nThree"),
    ],
)
def test_other_homes_for_answers(tmp_path, name, text):
    assert loaded(tmp_path, {name: text}).answers == {1: "One", 3: "Three"}


def test_a_file_that_an_answer_names_is_kept(tmp_path):
    files = {
        "answers.md": "1. a\n2. b\n3. c\n4. See ![](plot.png)",
        "plot.png": "x",
        "cat.png": "x",
    }
    assert list(loaded(tmp_path, files).documents) == ["plot.png"]


def with_cells(answers, *cells):
    book = json.loads(notebook_files(answers=answers)["experiment.ipynb"])
    book["cells"] += cells
    return json.dumps(book)


@pytest.mark.parametrize(
    "sentence",
    [
        "from the plot the dealer wins more.",
        "for the player it is worse",
        "import of this: the order repeats",
        "class results were the same",
        "it is random",
    ],
)
def test_a_sentence_in_a_code_cell_is_kept_whatever_its_first_word(tmp_path, sentence):
    book = with_cells({4: "First."}, {"cell_type": "code", "source": sentence})
    assert loaded(tmp_path, {"experiment.ipynb": book}).answers == {4: f"First.\n\n{sentence}"}


@pytest.mark.parametrize("mention", ["Question 1: it repeated.", "## 1. Steps", "Q2: see there"])
def test_text_stays_in_the_cell_or_file_that_it_was_typed_in(tmp_path, mention):
    answers = {1: "One.", 2: "Two.", 3: f"It is fair.\n\n{mention}"}
    assert loaded(tmp_path / "a", {"experiment.ipynb": with_cells(answers)}).answers == answers
    files = {f"q{number}-1.txt": text for number, text in answers.items()}
    assert loaded(tmp_path / "b", files).answers == answers


def test_a_pasted_picture_reaches_the_marker(tmp_path):
    cell = {"cell_type": "markdown", "source": "![image.png](attachment:image.png)"}
    cell["attachments"] = {"image.png": {"image/png": "iVBORw0KGgo="}}
    work = loaded(tmp_path, {"experiment.ipynb": with_cells({4: "See below."}, cell)})
    assert list(work.documents.values()) == [b"\x89PNG\r\n\x1a\n"]


def test_the_final_notebooks_results_are_shown_and_not_a_copys(tmp_path):
    def run(text):
        book = json.loads(with_cells({1: "One."}))
        next(c for c in book["cells"] if c["cell_type"] == "code")["outputs"] = [{"text": text}]
        return json.dumps(book)

    files = {"experiment-Copy1.ipynb": run("old"), "experiment.ipynb": run("final")}
    assert loaded(tmp_path, files).experiment[0].outputs == [("text/plain", "final")]


def test_reading_numbered_lines_takes_steps_in_proportion():
    def steps(lines):
        calls = []
        text = "".join(f"{n % 9 + 1}: {n} {n % 5}\n" for n in range(lines))
        sys.settrace(lambda *_: calls.append(None) or sys.gettrace())
        try:
            read_answers(text, LAB)
        finally:
            sys.settrace(None)
        return len(calls)

    assert steps(2000) < 12 * steps(200)
