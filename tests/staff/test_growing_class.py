"""`grade` adds and replaces hand-ins, keeps earlier attempts, and drops only when asked."""

import os
import shutil
import zipfile

import pytest

from corpus import REFERENCE
from markers import COURSE, Marker, canvas_book, exported, held, type_into_the_sheet
from support import module_files, results_in, work_zip, written

CARD, STACK = REFERENCE["card"], REFERENCE["stack"]
PUBLIC = CARD.replace("self._face_up", "self.up")  # It fails card.private alone.


@pytest.fixture
def grade(cardlab, tmp_path):
    written(tmp_path, {"course.toml": COURSE, "book.csv": canvas_book("ada", "bo", "cy")})

    def run(files, *arguments, expect=0):
        written(tmp_path, files)
        return cardlab("grade", *arguments, "--out", "out", "--jobs", 1, expect=expect)

    return run


def is_right(tmp_path):
    return {
        student: r["score"] == r["max_score"] for student, r in results_in(tmp_path / "out").items()
    }


def test_stragglers_join_and_a_regrade_needs_no_download(grade, tmp_path):
    grade({"class/ada/card.py": PUBLIC}, "class")
    shutil.rmtree(tmp_path / "class")
    said = grade({"monday/bo/card.py": CARD, "friday/cy/card.py": PUBLIC}, "monday", "friday")
    assert "New in the class: bo, cy." in said
    assert is_right(tmp_path) == {"ada": False, "bo": True, "cy": False}
    grade({"course.toml": f"{COURSE}[marks]\nwaived = ['card.private']"})
    assert is_right(tmp_path) == {"ada": True, "bo": True, "cy": True}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ada/card.py", "ada/card.py"),
        ("ada_1_90_card.py", "ada_1_95_card-1.py"),
        (
            "Lab_ada_attempt_2027-03-01-10-00-00_card.py",
            "Lab_ada_attempt_2027-03-02-10-00-00_card.py",
        ),
    ],
)
def test_an_old_download_does_not_undo_a_resubmission(grade, tmp_path, first, second):
    grade({f"first/{first}": PUBLIC}, "first")
    assert "Handed in again" in grade({f"second/{second}": CARD}, "second")
    assert "A later attempt was kept" in grade({}, "first")
    (result,) = results_in(tmp_path / "out").values()
    assert (result["score"], len(result["attempts"])) == (10, 2)
    with zipfile.ZipFile(tmp_path / "out" / result["attempts"][0]["file"]) as earlier:
        assert earlier.read("card.py").decode() == PUBLIC
    grade({}, "first", "--replace")
    assert [*is_right(tmp_path).values()] == [False]


def test_the_lmss_order_counts_and_not_the_order_of_grading(grade, tmp_path):
    grade({"new/ada_1_95_card.py": CARD, "old/ada_1_90_card.py": PUBLIC}, "new", "old")
    assert is_right(tmp_path) == {"1": True}


def test_a_folder_that_is_edited_back_counts_as_it_is_now(grade, tmp_path):
    for source in (CARD, PUBLIC, CARD):
        grade({"class/ada/card.py": source}, "class")
        assert is_right(tmp_path) == {"ada": source == CARD}


@pytest.mark.parametrize("named", ["1", "Ada Quill"])
@pytest.mark.parametrize("file", ["card.py", "work.zip", "work"])
def test_one_emailed_hand_in(cardlab, grade, tmp_path, named, file):
    grade({"class/quillada_1_90_card.py": PUBLIC}, "class")
    mail = {"card.py": CARD, "work.zip": work_zip(), **module_files(prefix="work/")}
    assert "--student" in grade(mail, file, expect=2)
    grade({}, file, "--student", named)
    grade({}, "class")
    assert exported(cardlab)[0]["ada"] == "10"


@pytest.mark.parametrize(("year", "holds"), [(2020, {"bo": ["no-time"]}), (2999, {})])
def test_work_that_is_emailed_after_the_due_date_needs_a_time(grade, year, holds):
    late = f"[deadline]\ndue = {year}-03-02T23:59:00Z\npercent_per_day = 10"
    grade({"course.toml": COURSE + late, "card.py": CARD}, "card.py", "--student", "bo")
    assert held() == holds


def test_a_dropped_student_stays_out_and_keeps_their_marks(cardlab, grade, tmp_path):
    grade({"class/ada/card.py": CARD, "class/bo/card.py": CARD}, "class")
    type_into_the_sheet("out", "bo", "override", "7")
    assert "Did you mean bo?" in grade({}, "--drop", "boo", expect=2)
    grade({}, "--drop", "bo")
    assert "Dropped earlier, so left out: bo" in grade({}, "class")
    assert exported(cardlab)[0] == {"ada": "10", "bo": "", "cy": ""}
    assert not (tmp_path / "out/feedback/bo.html").exists()
    grade({}, "class", "--replace")
    assert exported(cardlab)[0]["bo"] == "7"


@pytest.mark.parametrize("is_one_download", [False, True])
@pytest.mark.parametrize(
    ("choice", "total"),
    [("Add them from the earlier attempt", "27"), ("Mark this attempt alone", "10")],
)
def test_a_resubmission_that_lacks_earlier_work(cardlab, grade, is_one_download, choice, total):
    stem = "{}/Lab_ada_attempt_2027-03-0{}-10-00-00_{}"
    first = {"card.py": PUBLIC, "stack.py": STACK, "q1.txt": "It repeats."}
    files = {stem.format("first", 1, name): text for name, text in first.items()}
    files["course.toml"] = COURSE.replace('"card"', '"card", "stack"')
    second = "first" if is_one_download else "second"
    if not is_one_download:
        grade(files, "first")
    said = grade(files | {stem.format(second, 2, "card.py"): CARD}, second)
    assert "ada: this attempt lacks stack, question 1, which an earlier one had" in said
    assert exported(cardlab)[0]["ada"] == ""
    marker = Marker("out")
    marker.settle("ada", choice)
    if marker.view("ada")["answer"]:
        marker.give("ada", points=3)
    grade({})
    assert exported(cardlab)[0]["ada"] == total


def test_an_id_that_comes_back_with_another_name_is_held(grade):
    grade({"one/Ada Quill_7_assignsubmission_file/card.py": CARD}, "one")
    grade({"two/Team B_7_assignsubmission_file/card.py": f"{CARD}\n# B"}, "two")
    assert held() == {"7": ["flag"]}


def test_a_name_that_was_hidden_is_not_another_name(grade):
    grade({"one/Participant_7_assignsubmission_file/card.py": PUBLIC}, "one")
    grade({"two/Ada Quill_7_assignsubmission_file/card.py": CARD}, "two")
    assert held() == {}


def test_downloads_that_are_given_in_the_wrong_order_are_held(grade, tmp_path):
    file = "Ada Quill_7_assignsubmission_file/card.py"
    written(tmp_path, {f"monday/{file}": PUBLIC, f"friday/{file}": CARD})
    os.utime(tmp_path / "monday" / file, (10**9, 10**9))
    assert "may be an earlier attempt" in grade({}, "friday", "monday")
    assert held() == {"7": ["flag"]}
    grade({}, "friday", "--replace")
    assert (is_right(tmp_path), held()) == ({"7": True}, {})


def test_an_older_attempt_replaces_neither_an_emailed_one_nor_one_from_its_path(grade, tmp_path):
    grade({"class/ada_1_90_card.py": PUBLIC, "class/bo_2_95_card.py": CARD}, "class")
    grade({"card.py": CARD}, "card.py", "--student", "1")
    shutil.rmtree(tmp_path / "class")
    grade({"class/ada_1_80_card.py": PUBLIC, "class/bo_2_85_card.py": PUBLIC}, "class")
    assert is_right(tmp_path) == {"1": True, "2": True}


@pytest.mark.parametrize(("knows_logins", "mark"), [(True, "10"), (False, "")])
def test_an_emailed_fix_under_a_login_never_leaves_the_old_mark(cardlab, grade, knows_logins, mark):
    grade({"class/quill_1_90_card.py": PUBLIC}, "class")
    if knows_logins:
        exported(cardlab)
    grade({"card.py": CARD}, "card.py", "--student", "ada")
    marks, said = exported(cardlab)
    assert (marks["ada"], "Two hand-ins are theirs" in said) == (mark, not knows_logins)


def test_opposite_choices_about_a_resubmission_clash_and_can_be_reopened(cardlab, grade, tmp_path):
    grade({"one/ada/card.py": CARD}, "one")
    grade({"two/ada/answers.md": "## 1\nIt repeats."}, "two")
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    Marker("out").settle("ada", "Mark this attempt alone")
    Marker("copy", "Lee").settle("ada", "Add them from the earlier attempt")
    cardlab("mark", "out", "--merge", "copy")
    assert "clash" in held()["ada"]
    Marker("out").settle("ada", "Keep Lee's")
    other = Marker("out", "Max")
    (settled,) = other.ask("/view/held")["settled"]
    other.set(settled["cell"], None)
    assert "missing-parts" in [hold["kind"] for hold in other.holds("ada")]


def test_a_sheet_that_was_saved_before_a_resubmission_marked_the_earlier_answer(
    cardlab, grade, tmp_path
):
    grade({"class/ada/card.py": CARD, "class/ada/q1.txt": "No idea."}, "class")
    grade({"class/ada/q1.txt": "It repeats."}, "class")
    type_into_the_sheet("out", "ada", "q1", "0")
    os.utime(tmp_path / "out/marks.csv", (10**9, 10**9))
    assert (exported(cardlab)[0]["ada"], held()) == ("", {"ada": ["changed-work"]})
