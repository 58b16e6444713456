"""marks.csv, however a spreadsheet saved it."""

import pytest

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.staff.marks.manual_marks import Entered, MarksSheet
from autograder.staff.marks.sheets import number_in
from support import results_in, work_zip, written

STUDENTS = ["00417", "Zo\xeb", "=ada"]
PLAIN = (
    'student,name,q1,q2,override,comment\n00417,,4.5,,,"Caf\xe9, ""good""\nwork"\nZo\xeb,,,0,90,\n'
)
EUROPEAN = PLAIN.replace(",", ";").replace("4.5", "4,5").replace("Caf\xe9;", "Caf\xe9,")


def read(tmp_path, content):
    return MarksSheet(written(tmp_path, {"marks.csv": content}), Course(), STUDENTS)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("00417", "417").replace("q1", " Q1 "),
        PLAIN.replace("4.5", '"4,50"'),
        PLAIN.replace("4.5", "4.5E+00"),
        f",,,,,\n{PLAIN},,,,,\n\n",
        f"Marks for lab 1\n{PLAIN}",
        EUROPEAN,
        f"Marks, lab 1, spring, 2027\n\n{EUROPEAN}",
        EUROPEAN.replace(";", "|"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",,", ", , ").replace(',"Caf', ', "Caf'),
        PLAIN.partition("\n")[2] + PLAIN.partition("\n")[0],
        f"sep=;\n{EUROPEAN}",
        EUROPEAN.replace(";", "\t").encode("utf-16"),
    ],
    ids=lambda content: ascii(content[:10]),
)
def test_every_way_of_saving_reads_the_same(tmp_path, content):
    sheet = read(tmp_path, content)
    assert sheet.entered == {
        "00417": Entered({1: 4.5}, comment='Caf\xe9, "good"\nwork'),
        "Zo\xeb": Entered({2: 0}, 90),
    }
    before = sheet.path.read_bytes()
    sheet.add_rows([{"student": student, "name": ""} for student in STUDENTS])
    assert sheet.path.read_bytes().startswith(before)

    again = MarksSheet(tmp_path, Course(), STUDENTS)
    grown = sheet.path.read_bytes()
    again.add_rows([{"student": student, "name": ""} for student in STUDENTS])
    assert again.entered == sheet.entered
    assert [warning for warning in again.warnings if "was read as" not in warning] == []
    assert before != grown == sheet.path.read_bytes()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("student,q1\n00417,6", r"row 2 \(00417\): q1 is '6', not 0 to 5"),
        ("student,q1\n\n00417,-1", "row 3"),
        ("student,q1\n00417,nan", "q1 is 'nan'"),
        ("student,q1\n00417,04-May", "q1 is '04-May'"),
        ("student,q1\n00417,4,5", "more cells than the header"),
        ("student,override\n00417,1001", "is '1001', not 0 to"),
        ("student,override\n00417,+10", "whole new score, with no sign"),
        ("student,override\n00417,-5", "whole new score, with no sign"),
        ("student,q1\n00417,1\n00417,2", "other marks than an earlier row"),
        ("student,q1,q1\n", "two columns called q1"),
        ('student,comment\n00417,"open\nZo\xeb,x', "row 2 cannot be read as CSV"),
        ("00417,4", "lost its header"),
        (b"PK\3\4", "Save it as CSV"),
    ],
)
def test_a_bad_sheet_names_the_cell(tmp_path, content, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, content)


def test_marks_that_reach_nobody_are_reported(tmp_path):
    first, second = read(tmp_path, "student,overide,q1\nnobody,,3").warnings
    assert "Did you mean override?" in first
    assert "row 2 (nobody) has marks, but matches no hand-in" in second


def test_marks_reach_totals_and_feedback_and_survive_a_regrade(cardlab, tmp_path, small_course):
    written(tmp_path / "class", {"ada.zip": work_zip()})
    cardlab("grade", "class", "--out", "out")
    sheet = "student;q1;q4;override;comment\r\nada;4,5;2;25;Well <b>argued</b>".encode("utf-16")
    written(tmp_path, {"out/marks.csv": sheet, "class/bo.zip": work_zip()})
    cardlab("grade", "class", "--out", "out")
    assert (tmp_path / "out/marks.csv").read_bytes() == sheet + "\r\nbo;;;;\r\n".encode("utf-16-le")
    ada = results_in(tmp_path / "out")["ada"]
    assert (ada["score"], ada["total"], ada["max_total"]) == (30, 31.5, 50)
    page = (tmp_path / "out/feedback/ada.html").read_text()
    assert "31.5 / 50" in page
    assert "Well &lt;b&gt;argued" in page


def test_full_width_digits_are_a_mark():
    assert number_in("\uff13\uff0e\uff15\xa0") == 3.5
