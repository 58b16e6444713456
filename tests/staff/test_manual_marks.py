"""marks.csv, however a spreadsheet saved it."""

import openpyxl
import pytest
import xlwt

from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.staff.folder.marks_sheet import MarksSheet
from autograder.staff.folder.sheets import number_in
from shared.default_lab import course_with
from support import results_in, work_zip, written

STUDENTS = dict.fromkeys(["00417", "Zo\xeb", "=ada"], "")
PLAIN = (
    'student,name,q1,q2,override,comment\n00417,,4.5,,,"Caf\xe9, ""good""\nwork"\nZo\xeb,,,0,90,\n'
)
EUROPEAN = PLAIN.replace(",", ";").replace("4.5", "4,5").replace("Caf\xe9;", "Caf\xe9,")


def read(tmp_path, content):
    return MarksSheet(
        written(tmp_path, {"marks.csv": content}) / "marks.csv", course_with(), STUDENTS
    )


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("00417", "417").replace("q1", " Q1 "),
        PLAIN.replace("4.5", '"4,50"'),
        PLAIN.replace("4.5", "4.5E+00"),
        PLAIN.replace("4.5", "90%"),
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
    expected = {
        "00417": {"q1": 4.5, "comment": 'Caf\xe9, "good"\nwork'},
        "Zo\xeb": {"q2": 0, "override": 90},
    }
    sheet = read(tmp_path, content)
    before, grown = (tmp_path / "marks.csv").read_bytes(), sheet.with_rows_for(STUDENTS)
    assert sheet.values == expected
    assert grown.startswith(before)
    again = read(tmp_path, grown)
    assert (again.values, again.listed, again.strays) == (expected, {*STUDENTS}, [])
    assert [warning for warning in again.warnings if "was read as" not in warning] == []
    assert again.with_rows_for(STUDENTS) is None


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
    sheet = read(tmp_path, "student,overide,q1\nnobody,,3")
    assert "Did you mean override?" in sheet.warnings[0]
    assert [stray.student for stray in sheet.strays] == ["nobody"]


def xlsx(path, value, shown_as):
    book = openpyxl.Workbook()
    book.active.append(["student", "q1", "q2"])
    book.active.append([417, value, 1])
    book.active["B2"].number_format = shown_as
    book.save(path)


def xls(path, value, shown_as):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Marks")
    for column, (title, cell) in enumerate({"student": 417, "q1": value, "q2": 1}.items()):
        sheet.write(0, column, title)
        sheet.write(1, column, cell, xlwt.easyxf(num_format_str=shown_as if column == 1 else "0"))
    book.save(path)


def ods(path, value, shown_as):
    def cell(kind, content):
        about = f'o:value-type="{kind}" o:value="{content}"'
        return f"<t:table-cell {about}><x:p>{content}</x:p></t:table-cell>"

    kind = "percentage" if shown_as.endswith("0%") else "float"
    rows = (
        "".join(cell("string", title) for title in ("student", "q1", "q2")),
        cell("float", 417) + cell(kind, value) + cell("float", 1),
    )
    rest = '<t:table-cell t:number-columns-repeated="16000"/>'
    table = "".join(f"<t:table-row>{row}{rest}</t:table-row>" for row in rows)
    table += f'<t:table-row t:number-rows-repeated="1048574">{rest}</t:table-row>'
    spaces = {"o": "office", "t": "table", "x": "text"}
    names = " ".join(
        f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items()
    )
    content = f"<o:document-content {names}><t:table>{table}</t:table></o:document-content>"
    path.write_bytes(zipped({"content.xml": content.encode()}))


@pytest.mark.parametrize("save", [xlsx, xls, ods])
@pytest.mark.parametrize(
    ("value", "shown_as", "mark"),
    [(0.8, "0%", 4), (1, "0.00%", 5), (0.8, "0.0", 0.8), (3, '0"%"', 3)],
)
def test_a_workbooks_percentage_is_a_share_of_the_points(tmp_path, save, value, shown_as, mark):
    save(path := tmp_path / f"marks.{save.__name__}", value, shown_as)
    assert MarksSheet(path, course_with(), STUDENTS).values == {"00417": {"q1": mark, "q2": 1}}


def test_a_formula_with_no_value_and_a_damaged_workbook_are_named(tmp_path):
    xlsx(tmp_path / "marks.xlsx", "=2+2", "0")
    with pytest.raises(UsageError, match=r"q1 is '=2\+2'"):
        MarksSheet(tmp_path / "marks.xlsx", course_with(), STUDENTS)
    for name in ("marks.xlsx", "marks.xls", "marks.ods"):
        with pytest.raises(UsageError, match="cannot be read as a workbook"):
            MarksSheet(written(tmp_path, {name: "student,q1"}) / name, course_with(), STUDENTS)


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
