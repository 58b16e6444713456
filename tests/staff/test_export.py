"""Filling in each LMS's own gradebook export."""

import zipfile
from pathlib import Path

import pytest

from autograder.assignment.course import read_settings
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Attempt, Record
from autograder.staff.folder.opening import new_folder
from autograder.staff.ledger.actions import timestamp
from support import graded, written

SETTINGS = read_settings(Path(__file__).with_name("nine_parts.toml"))._replace(path=None)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Blackjack (5521),Final Score\r\n"
    "    Points Possible,,,,,10.00,120.00,(read only)\r\n"
    '"Quill, Ada",4102,007,aquill,A,9.50,{},80\r\n'
    '"Marsh, Zo\xeb",4103,008,zmarsh,A,,55,\r\n'
)
# The same, with only the columns that say who a student is, and ours.
CANVAS_UPLOAD = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Blackjack (5521)\r\n"
    "    Points Possible,,,,,120.00\r\n"
    '"Quill, Ada",4102,007,aquill,A,{}\r\n'
    '"Marsh, Zo\xeb",4103,008,zmarsh,A,55\r\n'
)
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 731,Ada Quill,Submitted,{},120.00,-,Mine\n"
    "Participant 732,Zo\xeb Marsh,,55,120.00,-,\n"
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 120 Score] |1"\t'
    '"Lab 1 [Total Pts: 120 Score] |664001"\r\n'
    '"Quill"\t"Ada"\t"aquill"\t""\t"{}"\r\n"Marsh"\t"Zo\xeb"\t"zmarsh"\t""\t"55"\r\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:120>,"
    "End-of-Line Indicator\r\n#00417,Quill,Ada,{},#\r\n#5120,Marsh,Zo\xeb,55,#\r\n"
)


@pytest.fixture(scope="module")
def perfect():
    return graded(course=SETTINGS.course)


@pytest.fixture
def export(cardlab, tmp_path, perfect):
    def exported(gradebook, *people, options=(), marks="", expect=0):
        """Each person is (id, name, source), and has 100 on the checks and 2.5 for question 1."""
        if not (tmp_path / "out").exists():
            folder, records = new_folder(tmp_path / "out"), {}
            for student, name, source in people:
                started = [] if student == "empty" else ["card"]
                work = perfect | {"student": student, "started": started, "has_work": bool(started)}
                work |= {"code_checksum": "", "checksums": {}, "lacks": [], "file_names": []}
                work |= {"documents": [], "document_checksums": []}
                stored.save_result(folder.path, student, "r.json", {"result": work})
                records[student] = Record(
                    [Attempt("a.zip", name, source, timestamp())], result="r.json"
                )
            folder.save_class(SETTINGS, records)
        sheet = marks or "student,q1\n" + "".join(f"{person[0]},2.5\n" for person in people)
        written(tmp_path, {"out/marks.csv": sheet, "book.csv": gradebook})
        printed = cardlab("export", "out", "--gradebook", "book.csv", *options, expect=expect)
        filled = tmp_path / "out/upload/book.csv"
        return filled.read_bytes() if filled.exists() else None, printed

    return exported


@pytest.mark.parametrize(
    ("template", "encoding", "person"),
    [
        (CANVAS, "utf-8-sig", ("4102", "quillada", "canvas")),
        (CANVAS, "cp1252", ("aquill", "", "folder")),
        (CANVAS, "utf-8", ("7", "Ada Quill", "moodle")),
        (MOODLE, "utf-8", ("731", "Ada Quill", "moodle")),
        (MOODLE.replace("Participant", "Teilnehmer/in"), "utf-8", ("731", "", "moodle")),
        (
            f"Spring term\n\n{MOODLE.lower()}".replace("zo\xeb", "Zo\xeb"),
            "utf-8",
            ("731", "Ada Quill", "moodle"),
        ),
        (f"Gradebook, 2027\r\n{CANVAS}", "utf-8", ("4102", "quillada", "canvas")),
        (
            BLACKBOARD.replace("Username", "Usuario").replace("Last Name", "Apellidos"),
            "utf-8",
            ("aquill", "", "blackboard"),
        ),
        (BLACKBOARD, "utf-16", ("aquill", "", "blackboard")),
        (BLACKBOARD.replace("\t", ","), "utf-8-sig", ("aquill", "", "blackboard")),
        (BRIGHTSPACE, "utf-8", ("5120", "Quill, Ada", "brightspace")),
        (BRIGHTSPACE, "utf-8", ("00417", "", "folder")),
    ],
    ids=lambda value: ascii(value[:10]),
)
def test_only_the_one_cell_changes(export, template, encoding, person):
    stranger = ("999", "Cy Okafor", person[2])
    filled, printed = export(template.format("").encode(encoding), person, stranger)
    expected = CANVAS_UPLOAD if CANVAS in template else template
    assert filled == expected.format("102.5").encode(encoding)
    assert "Cy Okafor (999)" in printed
    assert "Zo\xeb" in printed


def test_a_european_file_gets_a_decimal_comma(export):
    book, upload = (
        text.replace(",", ";").replace(".", ",").replace('"', "").replace("; ", ", ")
        for text in (CANVAS, CANVAS_UPLOAD)
    )
    assert export(book.format(""), ("4102", "", "canvas"))[0].decode() == upload.format("102,5")


@pytest.mark.parametrize(
    ("old", "options", "new", "said"),
    [
        ("77", (), "77", "4102: 77, and ours is 102.5"),
        ("77", ("--overwrite",), "102.5", "Entered 1 mark"),
        ("EX", ("--overwrite",), "EX", "Excused"),
        ("102.50", (), "102.50", "Entered 1 mark"),
    ],
)
def test_an_existing_mark_is_kept_unless_asked(export, old, options, new, said):
    filled, printed = export(CANVAS.format(old), ("4102", "", "canvas"), options=options)
    assert filled.decode() == CANVAS_UPLOAD.format(new)
    assert said in printed


@pytest.mark.parametrize(("most", "scaled"), [("60", 51.25), ("240", 205)])
def test_a_column_with_another_maximum_needs_scale(export, most, scaled):
    template, ada = CANVAS_UPLOAD.replace("120.00", most), ("4102", "", "canvas")
    filled, printed = export(template.format(""), ada, expect=2)
    assert (filled, "--scale" in printed) == (None, True)
    filled, _ = export(template.format(""), ada, options=["--scale"])
    assert filled.decode() == template.format(scaled)


@pytest.mark.parametrize(
    ("title", "is_ours"),
    [("Lab3", True), ("The BLACKJACK game", True), ("Midterm", False), ("Laboratory 2", False)],
)
def test_a_lone_column_must_share_a_word_with_the_title(export, title, is_ours):
    template = CANVAS_UPLOAD.replace("Blackjack", title)
    filled, _ = export(template.format(""), ("4102", "", "canvas"), expect=0 if is_ours else 2)
    assert filled == (template.format("102.5").encode() if is_ours else None)


def test_the_column_is_remembered(export):
    book, ada = CANVAS.replace("Blackjack", "HW 4").format(""), ("4102", "", "canvas")
    export(book, ada, expect=2)
    for options in (("--column", "HW 4"), ()):
        assert "Entered 1 mark under 'HW 4 (5521)'" in export(book, ada, options=options)[1]


def test_export_updates_only_cells_that_still_hold_what_it_sent(export):
    def cell_after(cell, q1):
        ada = ("4102", "", "canvas")
        filled, printed = export(CANVAS.format(cell), ada, marks=f"student,q1\n4102,{q1}")
        return filled.decode().splitlines()[2].rpartition(",")[2], "Someone else" in printed

    assert cell_after("", 1) == ("101", False)
    assert cell_after("101.00", 2) == ("102", False)
    assert cell_after("101.00", 3) == ("103", False)  # The second file was never uploaded.
    assert cell_after("103", 4) == ("104", False)
    assert cell_after("101", 4) == ("101", True)  # Someone has put the first mark back.
    assert cell_after("99", 4) == ("99", True)


@pytest.mark.parametrize(
    ("has_two_rows", "people", "marks", "cell"),
    [(True, 1, "", ""), (False, 2, "", ""), (True, 1, "student,gradebook_id\n1,417", "100")],
)
def test_namesakes_are_never_guessed_between(export, has_two_rows, people, marks, cell):
    book = BRIGHTSPACE.replace("Marsh,Zo\xeb,55", "Quill,Ada,") if has_two_rows else BRIGHTSPACE
    namesakes = [(str(number + 1), "Ada Quill", "brightspace") for number in range(people)]
    assert export(book.format(""), *namesakes, marks=marks)[0].decode() == book.format(cell)


def test_a_hand_in_without_code_is_left_for_a_person(export):
    template = CANVAS_UPLOAD.replace("aquill", "empty")
    filled, printed = export(template.format(""), ("empty", "", "folder"))
    assert (filled.decode(), "empty: no part is started" in printed) == (template.format(""), True)


def test_a_moodle_teams_id_is_not_a_participants(export):
    assert export(MOODLE.format(""), ("731", "Team Red", "moodle"))[0].decode() == MOODLE.format("")


def test_a_moodle_worksheet_in_another_language_keeps_its_maximum(export):
    sheet = 'ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in 731,Ada Quill,,{},"60,00"\n'
    options = ("--column", "Bewertung", "--scale")
    filled, _ = export(sheet.format(""), ("731", "Ada Quill", "moodle"), options=options)
    assert filled.decode() == sheet.format('"51,25"')


def test_moodle_gets_comments_and_a_feedback_zip(export, tmp_path):
    people = [("731", "Ada Quill", "moodle"), ("732", "Zo\xeb Marsh", "moodle")]
    marks = "student,comment\n731,New\n732,=Good"
    filled, _ = export(MOODLE.format("").replace(",55,", ",,"), *people, marks=marks)
    assert filled.decode().splitlines()[1:] == [
        "Participant 731,Ada Quill,Submitted,100,120.00,-,Mine",
        "Participant 732,Zo\xeb Marsh,,100,120.00,-,'=Good",
    ]
    with zipfile.ZipFile(tmp_path / "out/upload/book-feedback.zip") as archive:
        assert b"New" in archive.read("Ada Quill_731_assignsubmission_file_/feedback.html")
    filled, printed = export(filled, *people, marks="student,comment\n731,Newer\n732,Better")
    assert [row.rpartition(",")[2] for row in filled.decode().splitlines()[1:]] == [
        "Mine",
        "Better",
    ]
    assert printed.index("book.csv to Moodle") < printed.index("book-feedback.zip")


@pytest.mark.parametrize(
    ("gradebook", "options", "said"),
    [
        (CANVAS.replace("Blackjack", "Lab"), (), "--column: 'Quiz (11)', 'Lab (5521)'"),
        (CANVAS, ("--column", "Essay"), "Say which column"),
        ("a,b\n1,2", (), "not a gradebook"),
        ("", (), "not a gradebook"),
        (CANVAS, ("--out", "book.csv"), "is never changed"),
        (CANVAS, ("--out", "out/marks.csv"), "not an earlier export"),
        (CANVAS, ("--out", "."), "is never changed"),
        (CANVAS, ("--column", "ID"), "says who a student is"),
        (CANVAS.replace("Blackjack", "Blackjack quiz"), (), "Say which column"),
    ],
)
def test_refusals(export, gradebook, options, said):
    filled, printed = export(gradebook, ("4102", "", "canvas"), options=options, expect=2)
    assert (filled, said in printed) == (None, True)
