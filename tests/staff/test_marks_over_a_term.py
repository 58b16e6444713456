"""Manual marks through regrades, new hand-ins and other files."""

import shutil

import openpyxl
import pytest

from corpus import REFERENCE
from markers import Marker, held, type_into_the_sheet
from support import changed, results_in, written

GRADE = ("grade", "class", "--out", "out", "--jobs", 1)
EXPORT = ("export", "out", "--gradebook", "book.csv")
BOOK = "Student,ID,SIS Login ID,Section,Lab (1)\nAda Quill,1,ada,A,{}\n"
# Unfinished, and so quick to grade: no line is searched for.
WRONG = changed("card", "return self._rank", "raise NotImplementedError")["card"]


@pytest.fixture
def term(cardlab, tmp_path):
    course = "[parts]\nassigned = ['card']\n[points]\nwritten = 5\n"
    work = {"class/ada/card.py": WRONG, "class/ada/answers.md": "## 1\nOne\n## 2\nTwo"}
    written(tmp_path, work | {"course.toml": course, "book.csv": BOOK.format("")})
    cardlab(*GRADE)
    return tmp_path


def uploaded(term):
    return (term / "out/upload/book.csv").read_text()


@pytest.mark.parametrize("is_regraded_between", [False, True])
@pytest.mark.parametrize(
    ("change", "outdated"),
    [
        ({"class/ada/card.py": REFERENCE["card"]}, ["override"]),
        ({"class/ada/answers.md": "## 1\nOne\n## 2\nBetter"}, ["q2"]),
        ({"class/ada/answers.md": "## 1\n\n  One\n## 2\nTwo\n"}, []),
    ],
)
def test_a_mark_does_not_outlive_its_work(cardlab, term, change, outdated, is_regraded_between):
    written(term, {"out/marks.csv": "student,q1,q2,override\nada,1,2,9\n"})
    if is_regraded_between:
        cardlab(*GRADE)
    written(term, change)
    for _ in range(2):  # It is said every time, until it is settled.
        assert ("ada: the work has changed" in cardlab(*GRADE)) == bool(outdated)
        assert results_in(term / "out")["ada"]["outdated"] == outdated
    cardlab(*EXPORT)
    assert uploaded(term) == BOOK.format("" if outdated else 12)
    cardlab(*EXPORT, "--confirm", "ada")
    assert uploaded(term) == BOOK.format(12)
    assert held() == {}


def test_a_changed_mark_is_for_the_new_work(cardlab, term):
    written(term, {"out/marks.csv": "student,override\nada,4\n", "class/ada/card.py": WRONG + "#"})
    cardlab(*GRADE)
    written(term, {"out/marks.csv": "student,override,q1,q2\nada,8,0,0\n"})
    cardlab(*EXPORT)
    assert uploaded(term) == BOOK.format(8)


def test_a_workbook_is_one_more_marker(cardlab, term):
    book = openpyxl.Workbook()
    book.active.append(["Notes to self"])
    sheet = book.create_sheet()
    for row in (["Lab 1"], [], ["Student", "Q1", "Comment"], ["ada", 4.5, "Two\r\nlines"]):
        sheet.append(row)
    book.save(term / "out/Marks.xlsx")
    written(term, {"out/marks.csv": "student,q1,q2\nada,,1\n", "out/marks (1).csv": "x"})
    assert "marks (1).csv is not read" in cardlab(*GRADE)
    result = results_in(term / "out")["ada"]
    assert (result["written"]["1"], result["written"]["2"], result["comment"]) == (
        4.5,
        1,
        "Two\nlines",
    )
    written(term, {"out/marks.csv": "student,q1,q2\nada,3,1\n"})
    assert "marks.xlsx and marks.csv marked question 1 differently" in cardlab(*GRADE)
    Marker("out").settle("ada", "Keep marks.csv's")
    cardlab(*GRADE)
    assert (held(), results_in(term / "out")["ada"]["written"]["1"]) == ({}, 3)


def test_marks_may_move_to_a_workbook_and_a_lost_sheet_is_made_again(cardlab, term):
    written(term, {"out/marks.csv": "student,q1,q2,comment\nada,4,1,- Good\n"})
    cardlab(*GRADE)
    (term / "out/marks.csv").unlink()
    for _ in range(2):
        assert "No mark changed" in cardlab(*GRADE)
    assert "ada,,4,1,,,,,,'- Good" in (term / "out/marks.csv").read_text()
    book = openpyxl.Workbook()
    for row in (["student", "q1"], ["ada", 4]):
        book.active.append(row)
    book.save(term / "out/marks.xlsx")
    type_into_the_sheet("out", "ada", "q1", "")
    assert "No mark changed" in cardlab(*GRADE)
    assert (held(), results_in(term / "out")["ada"]["comment"]) == ({}, "- Good")


def test_marks_typed_into_grades_csv_are_kept_and_pointed_out(cardlab, term):
    written(term, {"out/grades.csv": "student,q1\nada,5\n"})
    assert "grades.csv had been edited" in cardlab(*GRADE)
    (copy,) = (term / "out").glob("grades-edited-*.csv")
    assert copy.read_text() == "student,q1\nada,5\n"


def test_a_new_name_never_loses_letters_to_the_sheets_encoding(cardlab, term):
    sheet = "student,name,comment\nada,,Tr\xe8s bien\n"
    written(term, {"out/marks.csv": sheet.encode("cp1252"), "class/\u738b\u82b3/card.py": WRONG})
    cardlab(*GRADE)
    assert (term / "out/marks.csv").read_text("utf-8-sig") == f"{sheet}\u738b\u82b3,,\n"


def test_a_column_sorted_on_its_own_is_refused(cardlab, term):
    names = ("Ada Quill_7_assignsubmission_file", "Bo Reed_8_assignsubmission_file")
    written(term, {f"moodle/{name}/card.py": WRONG for name in names})
    written(term, {"new/marks.csv": "student,name,q1\n7,Bo Reed,5\n8,Ada Quill,1\n"})
    assert "another student's" in cardlab("grade", "moodle", "--out", "new", expect=2)


@pytest.mark.parametrize(("typed", "counted"), [(2, 0), (9, 2), (0, 0)])
def test_an_extension_is_taken_off_days_late(cardlab, term, typed, counted):
    deadline = "[deadline]\ndue = 2027-03-02T23:59:00Z\npercent_per_day = 10\n"
    course = (term / "course.toml").read_text() + deadline + "[extensions]\nADA = 2027-03-09\n"
    written(term, {"course.toml": course, "out/marks.csv": f"student,days_late\nada,{typed}\n"})
    cardlab(*GRADE)
    assert results_in(term / "out")["ada"]["days_late"] == counted


@pytest.mark.parametrize(("way", "total"), [("keep", 4), ("retype", 4), ("confirm", None)])
def test_a_mark_that_vanishes_from_the_sheet_holds_the_total(cardlab, term, way, total):
    written(term, {"out/marks.csv": "student,q1,q2,override\nada,0,0,4\n"})
    cardlab(*GRADE)
    type_into_the_sheet("out", "ada", "override", "")
    for command in (GRADE, EXPORT):
        assert "ada: marks.csv gave 4 for the override, and now has nothing" in cardlab(*command)
    assert uploaded(term) == BOOK.format("")
    if way == "keep":
        Marker("out").settle("ada", "Keep the mark")
    elif way == "retype":
        type_into_the_sheet("out", "ada", "override", "4")
    cardlab(*EXPORT, *(("--confirm", "ada") if way == "confirm" else ()))
    assert uploaded(term) == BOOK.format(total or results_in(term / "out")["ada"]["score"])


@pytest.mark.parametrize(("graded", "flags"), [(WRONG, 1), (REFERENCE["card"], 0)])
def test_an_unused_copy_of_a_part_that_loses_marks_is_flagged(cardlab, term, graded, flags):
    written(term / "class/ada", {"card.py": graded, "card_final.py": REFERENCE["card"]})
    assert cardlab(*GRADE).count("card_final.py also defines Card") == flags


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_a_course_folder_that_has_moved_uses_its_own_settings(cardlab, term, relocate, monkeypatch):
    written(term / "autumn", {"course.toml": "[parts]\nassigned = ['card']\n"})
    monkeypatch.chdir(term / "autumn")
    cardlab("grade", term / "class", "--out", "out")
    monkeypatch.chdir(term)
    relocate(term / "autumn", term / "spring")
    monkeypatch.chdir(written(term / "spring", {"course.toml": "[points]\ncard = 30\n"}))
    assert "First run: cardlab grade --out out" in cardlab(
        "export", "out", "--gradebook", "../book.csv", expect=2
    )
    cardlab("grade", term / "class", "--out", "out")
    assert results_in(term / "spring/out")["ada"]["max_score"] == 120


def test_settings_that_have_gone_or_are_passed_over_are_named(cardlab, term, monkeypatch):
    monkeypatch.chdir(written(term / "other", {"course.toml": ""}))
    assert "in this folder was not read" in cardlab("grade", "../class", "--out", "../out")
    monkeypatch.chdir(term)
    (term / "course.toml").unlink()
    for command in (GRADE, EXPORT):
        assert "course.toml has gone" in cardlab(*command)


def test_typed_marks_are_held_when_the_points_change(cardlab, term):
    written(term, {"out/marks.csv": "student,q1,q2,override\nada,5,0,9\n"})
    course = (term / "course.toml").read_text().replace("= 5", "= 10\ncard = 20")
    written(term, {"course.toml": course})
    cardlab(*GRADE)
    assert held() == {"ada": ["changed-points", "changed-points"]}
    type_into_the_sheet("out", "ada", "q1", "10")
    assert "q1 5 -> 10" in cardlab(*EXPORT)
    assert (held(), uploaded(term)) == ({"ada": ["changed-points"]}, BOOK.format(""))
    cardlab(*EXPORT, "--confirm", "ada")
    assert uploaded(term) == BOOK.format(19)
    type_into_the_sheet("out", "ada", "override", "18")  # Keeping it made no second marker.
    cardlab(*EXPORT)
    assert uploaded(term) == BOOK.format(28)


def test_a_mark_does_not_outlive_the_document_that_an_answer_names(cardlab, term):
    work = {"answers.md": "## 1\nSee report.pdf", "report.pdf": "%PDF one"}
    written(term / "class/ada", work)
    cardlab(*GRADE)
    written(term, {"out/marks.csv": "student,q1\nada,4\n"})
    assert "has changed" not in cardlab(*GRADE)
    assert "checksum" not in (term / "out/feedback/ada.html").read_text("utf-8")
    written(term / "class/ada", {"report.pdf": "%PDF two"})
    for _ in range(2):
        assert "the work has changed since question 1" in cardlab(*GRADE)


def test_an_extension_before_the_due_date_makes_nobody_late(cardlab, term):
    deadline = "[deadline]\ndue = 2027-03-02T23:59:00Z\npercent_per_day = 10\n"
    course = (term / "course.toml").read_text() + deadline + "[extensions]\nada = 2026-03-05\n"
    written(term, {"course.toml": course, "class/ada/lab/timestamp.txt": "2027-03-02 09:00:00 UTC"})
    shutil.move(term / "class/ada/card.py", term / "class/ada/lab")
    (term / "class/ada/answers.md").unlink()
    assert "before the due date, so they are not used: ada" in cardlab(*GRADE)
    assert results_in(term / "out")["ada"]["days_late"] == 0


def test_days_late_does_not_pass_to_answers_handed_in_later(cardlab, term):
    written(term, {"out/marks.csv": "student,days_late\nada,0\n"})
    assert "has changed" not in cardlab(*GRADE)
    written(term, {"class/ada/answers.md": "## 1\nOne\n## 2\nTwo\n## 3\nThree"})
    assert "since the days late was entered" in cardlab(*GRADE)


def test_a_held_mark_stays_held_in_a_copy_without_the_hidden_files(cardlab, term):
    written(term, {"out/marks.csv": "student,q1,q2\nada,3,1\n"})
    written(term, {"class/ada/answers.md": "## 1\nNew\n## 2\nTwo"})
    cardlab(*GRADE)
    for hidden in (term / "out").glob(".*"):
        hidden.unlink()
    assert "Entered 0 marks" in cardlab(*EXPORT)
    assert "Entered 1 mark" in cardlab(*EXPORT, "--confirm", "ada")


def test_export_makes_a_folder_that_is_named_with_a_slash(cardlab, term):
    cardlab(*EXPORT, "--out", "new/folder/")
    assert (term / "new/folder/book.csv").is_file()
