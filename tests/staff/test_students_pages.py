"""What goes to a student explains their total, and gives no hidden input away."""

import html
import json
import re
import zipfile

import pytest

from autograder.staff.folder.opening import open_graded
from autograder.staff.gradebooks import gradescope
from autograder.wording.results import checks_of
from corpus import REFERENCE
from markers import COURSE, Marker, canvas_book, exported
from shared.default_lab import LAB
from support import results_in, run, unzipped, written


def text_of(page):
    body = page.read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


@pytest.mark.parametrize(
    ("items", "sentences"),
    [
        (
            ("1.1", "1.3", "1.off"),
            [
                "\u22123 Question 1 : marked 2 of 5.",
                "Missing from your answer (2 marks)",
                "Taken off (1 mark): Too long.",
            ],
        ),
        (("1.off",), ["add up to \u22121, but a question's mark is never below 0"]),
        (("1.1", "1.2", "1.3", "1.extra"), ["add up to 7, but a question is worth at most 5"]),
    ],
)
def test_the_page_explains_a_questions_mark(cardlab, out, items, sentences):
    marker = Marker(out)
    for name, text, points in (("1.off", "Too long.", -1), ("1.extra", "A proof.", 2)):
        if name in items:
            marker.set(
                {"key": ["rubric", "", name], "seen": [], "basis": ""},
                {"text": text, "points": points},
            )
    marker.give("ada", *items)
    marker.adjust("ada", 7, "Copied.")
    exported(cardlab)
    page = text_of(out / "feedback/ada.html")
    for sentence in (*sentences, "Checks: 7 of 10 card 7 / 10 The checks gave 10."):
        assert sentence in page


def public_hands(value):
    if isinstance(value, list) and len(value) > 5 and all(type(item) is int for item in value):
        yield tuple(value)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from public_hands(item)


def failing_on_hidden_hands(failure):
    """It prints each such hand, with a word to search for."""
    seen = set(public_hands(LAB.table("cases.scoring")))
    return REFERENCE["scoring"] + (
        f"\nSEEN = {str(seen)!r}\n_right = get_score\n"
        "def get_score(hand, soft_aces=True):\n"
        "    ranks = tuple(c.get_rank() * (1 if c.is_face_up() else -1) for c in hand)\n"
        "    if 5 < len(hand) < 50 and str(ranks) not in SEEN:\n"
        "        told = 'SECRET'.lower() + str(ranks)\n"
        "        print(told)\n"
        f"        {failure}\n"
        "    return _right(hand, soft_aces)\n"
    )


SCORING = COURSE.replace('"card"', '"card", "scoring"')


@pytest.mark.parametrize(
    "failure", [pytest.param("return told", marks=pytest.mark.thorough), "raise ValueError(told)"]
)
def test_nothing_that_goes_to_a_student_quotes_a_hidden_input(cardlab, tmp_path, failure):
    work = {"card.py": REFERENCE["card"], "scoring.py": failing_on_hidden_hands(failure)}
    written(tmp_path, {"course.toml": SCORING, "book.csv": canvas_book("ada")})
    written(tmp_path / "class", {f"ada_1_9{n}_{name}": work[name] for n, name in enumerate(work)})
    cardlab("grade", "class", "--out", "out")
    exported(cardlab, "--provisional")
    (check, *_) = (c for c in checks_of(results_in(tmp_path / "out")["1"]) if c["hidden"])
    call = re.match(r"get_score\(.*?\]", check["message"])[0]
    assert call in text_of(tmp_path / "out/code/1.html") and "secret" in check["message"]

    written(tmp_path / "scope", {"source/course.toml": SCORING})
    written(tmp_path / "scope/submission", work)
    assert gradescope.main(tmp_path / "scope") == 0
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        (returned,) = (archive.read(name).decode() for name in archive.namelist())
    for shown in (
        text_of(tmp_path / "out/feedback/1.html"),
        returned,
        (tmp_path / "scope/results/results.json").read_text(),
        run("autograder.staff.nbgrader_course", "scope/submission", cwd=tmp_path).stdout,
    ):
        assert "an input that your kit lacks" in shown
        assert call not in shown and "secret" not in shown


def test_a_course_with_no_seed_gets_its_own_and_keeps_it(cardlab, tmp_path):
    def seed_of(course, out):
        cardlab("grade", "class", "--course", f"{course}/course.toml", "--out", out)
        return open_graded(tmp_path / out).settings.course.seed

    written(tmp_path, {"a/course.toml": COURSE, "b/course.toml": COURSE, "class/x/notes.txt": "x"})
    first = seed_of("a", "one")
    assert first == seed_of("a", "two") != seed_of("b", "three")
    (tmp_path / "a/course-seed.toml").unlink()
    assert seed_of("a", "one") == first
    written(tmp_path, {"class/course.toml": COURSE})
    assert seed_of("class", "four") == seed_of("class", "four")
    assert not (tmp_path / "class/course-seed.toml").exists()


def test_a_release_gives_its_seed_to_staff_alone(released, tmp_path):
    seed = (released.parent / "course-seed.toml").read_text()
    assert (released / "nbgrader/course-seed.toml").read_text() == seed
    assert (
        unzipped(released / "gradescope.zip", tmp_path) / "course-seed.toml"
    ).read_text() == seed
    secret = json.loads(seed.rpartition("= ")[2]).encode()
    for path in (*(released / "student").rglob("*"), *(released / "web").rglob("*")):
        assert path.is_dir() or secret not in path.read_bytes()
