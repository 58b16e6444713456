"""A review names what is worth changing, and keeps quiet about code that is only different."""

import json
from pathlib import Path

import pytest

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.common.text_files import read_toml
from autograder.source.program import program_of, solution_of
from autograder.source.review import review_of
from autograder.source.review.suggestion import KINDS
from autograder.wording.reviews import advice_on
from corpus import REFERENCE
from shared.default_lab import course_with, work_of
from support import ROOT, changed, graded_folder, module_files, written

CASES = [
    (case["part"], case["old"], case["new"], case.get("kind"))
    for case in read_toml(Path(__file__).with_name("reviews.toml"))["case"]
]


def program_with(part, old, new):
    (line,) = [each for each in REFERENCE[part].split("\n") if old in each]
    margin = line[: len(line) - len(line.lstrip())]
    new = new.replace("\n", f"\n{margin}")
    return program_of(work_of("x", REFERENCE | changed(part, old, new)), course_with())


@pytest.mark.parametrize(("part", "old", "new", "kind"), CASES, ids=[c[2][:40] for c in CASES])
def test_what_is_suggested(part, old, new, kind):
    program = program_with(part, old, new)
    assert program.syntax_error(part) is None
    review = review_of(program, part)
    assert [each.kind for each in review] == ([kind] if kind else [])
    for advice in (advice_on(program, each) for each in review):
        assert advice.quote.endswith("#!") == ("#!" in new)
        assert "{" not in advice.text


def test_each_kind_has_its_words_and_its_case():
    words = read_toml(ROOT / "autograder/wording/reviews.toml")
    assert {*KINDS} == {*words} == {case[3] for case in CASES} - {None}


@pytest.mark.parametrize(
    "folder", ["solutions", "examples/bank", "autograder/staff/authoring/example"]
)
def test_the_solutions_get_none(folder):
    program = solution_of(default_course(Assignment.load(ROOT / folder)))
    assert [each for part in program.parts for each in review_of(program, part)] == []


CLUMSY = (
    REFERENCE["scoring"]
    .replace("if card.is_face_up():", "if card.is_face_up() == True:")
    .replace("has_ace = False", "has_ace = False\n    spare = 0\n    print('\\x1b[2J<b>')")
)


def test_a_student_sees_the_two_most_useful(cardlab, tmp_path):
    written(tmp_path, module_files({"scoring": CLUMSY}))
    for said in (cardlab("check", "scoring"), cardlab("hint", "scoring"), cardlab("check")):
        assert said.index("has a `print` here") < said.index("already True or False")
        assert "spare" not in said
    assert "nothing to suggest" in cardlab("hint", "card")
    result = json.loads(cardlab("check", "--json"))
    assert result["score"] == 100
    reviews = {part["name"]: part["review"] for part in result["parts"] if part["review"]}
    assert [(each["file"], each["kind"]) for each in reviews.pop("scoring")] == [
        ("scoring.py", "leftover-print"),
        ("scoring.py", "compared-with-true"),
    ]
    assert reviews == {}


def test_a_part_that_fails_gets_none(cardlab, tmp_path):
    written(tmp_path, module_files({"scoring": CLUMSY.replace("total = 0", "total = 1")}))
    result = json.loads(cardlab("check", "scoring", "--json", expect=1))
    assert result["parts"][0]["review"] == []


def test_grading_keeps_the_review_and_the_marks(cardlab, tmp_path):
    result = graded_folder(
        cardlab, tmp_path, module_files({"scoring": CLUMSY}), ("card", "scoring")
    )
    assert (result["score"], len(result["parts"][1]["review"])) == (22, 2)
    page = (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    assert "They change no mark" in page
    assert "&lt;b&gt;" in page


def test_what_the_authors_solution_does_is_not_suggested_against(cardlab, tmp_path):
    cardlab("new", "lab")
    path = tmp_path / "lab/words/counting.py"
    path.write_text(
        path.read_text().replace("return longest", "print(longest)\n    return longest")
    )
    solved = solution_of(default_course(Assignment.load(tmp_path / "lab")))
    assert review_of(solved, "counting") == []
    noisy = solved.sources["counting"].replace("return len(", "print(text)\n    return len(")
    (found,) = review_of(solved.with_modules({"counting": noisy}), "counting")
    assert (found.kind, found.details["function"]) == ("leftover-print", "count_words")
