"""Manual marks through regrades, new hand-ins and other files."""

import openpyxl
import pytest

from corpus import REFERENCE
from support import changed, results_in, written

GRADE = ("grade", "class", "--out", "out", "--jobs", 1)
EXPORT = ("export", "out", "--gradebook", "book.csv")
BOOK = "Student,ID,SIS Login ID,Section,Lab (1)\nAda Quill,1,ada,A,{}\n"
WRONG = changed("card", "return self._rank", "return self._suit")["card"]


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
        ({"class/ada/answers.md": "## 1\n\n  One\n## 2\nTwo\n## 3\nNew"}, []),
    ],
)
def test_a_mark_does_not_outlive_its_work(cardlab, term, change, outdated, is_regraded_between):
    written(term, {"out/marks.csv": "student,q1,q2,override\nada,1,2,9\n"})
    if is_regraded_between:
        cardlab(*GRADE)
    written(term, change)
    for _ in range(2):  # It is said every time, until it is settled.
        assert ("--confirm ada" in cardlab(*GRADE)) == bool(outdated)
        result = results_in(term / "out")["ada"]
        assert (result["outdated"], len(result["attention"])) == (outdated, len(outdated))
    cardlab(*EXPORT)
    assert uploaded(term) == BOOK.format("" if outdated else 12)
    cardlab(*EXPORT, "--confirm", "ada")
    assert uploaded(term) == BOOK.format(12)
    assert results_in(term / "out")["ada"]["attention"] == []


def test_a_changed_mark_is_for_the_new_work(cardlab, term):
    written(term, {"out/marks.csv": "student,override\nada,4\n", "class/ada/card.py": WRONG + "#"})
    cardlab(*GRADE)
    written(term, {"out/marks.csv": "student,override\nada,8\n"})
    cardlab(*EXPORT)
    assert uploaded(term) == BOOK.format(8)


def test_a_workbook_is_read_and_may_not_disagree(cardlab, term):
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
    written(term, {"out/marks.csv": "student,q1\nada,3\n"})
    assert "q1 differs from" in cardlab(*GRADE, expect=2)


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
    assert ("With the extension" in cardlab(*GRADE)) == bool(typed)
    assert results_in(term / "out")["ada"]["days_late"] == counted


def test_marks_that_vanish_from_the_sheet_are_reported_until_confirmed(cardlab, term):
    written(term, {"out/marks.csv": "student,q1,days_late\nada,5,2\n"})
    cardlab(*GRADE)
    written(term, {"out/marks.csv": "student,q1,days_late\nada,5,\n"})
    for command in (GRADE, EXPORT):
        assert "ada: marks have gone from the sheet (days_late was 2)" in cardlab(*command)
    assert "have gone" not in cardlab(*GRADE, "--confirm", "ada") + cardlab(*GRADE)


@pytest.mark.parametrize(("graded", "flags"), [(WRONG, 1), (REFERENCE["card"], 0)])
def test_an_unused_copy_of_a_part_that_loses_marks_is_flagged(cardlab, term, graded, flags):
    written(term / "class/ada", {"card.py": graded, "card_final.py": REFERENCE["card"]})
    assert cardlab(*GRADE).count("card_final.py also defines Card") == flags
