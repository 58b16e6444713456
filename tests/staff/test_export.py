"""Filling in each LMS's own gradebook export."""

import copy
import zipfile
from pathlib import Path

import pytest

from autograder.assignment.course import read_settings
from autograder.staff.reports.publish import Graded, publish
from support import graded, written

SETTINGS = read_settings(Path(__file__).with_name("nine_parts.toml"))._replace(path=None)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Blackjack (5521),Final Score\r\n"
    "    Points Possible,,,,,10.00,120.00,(read only)\r\n"
    '"Quill, Ada",4102,007,aquill,A,9.50,{},80\r\n'
    '"Marsh, Zo\xeb",4103,008,zmarsh,A,,55,\r\n'
)
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 731,Ada Quill,Submitted,{},120.00,-,Mine\n"
    "Participant 732,Zo\xeb Marsh,,55,120.00,-,\n"
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 120 Score] |1"\t'
    '"HW 1 [Total Pts: 120 Score] |664001"\r\n'
    '"Quill"\t"Ada"\t"aquill"\t""\t"{}"\r\n"Marsh"\t"Zo\xeb"\t"zmarsh"\t""\t"55"\r\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:120>,"
    "End-of-Line Indicator\r\n#00417,Quill,Ada,{},#\r\n#5120,Marsh,Zo\xeb,55,#\r\n"
)


@pytest.fixture(scope="module")
def perfect():
    return graded(course=SETTINGS.course)


@pytest.fixture
def export(cardlab, tmp_path, perfect):
    def exported(gradebook, *people, options=(), marks="", expect=0):
        """Each person is (id, name, source), and has 100 on the checks and 2.5 for question 1."""
        results = [
            copy.deepcopy(perfect)
            | {"student": student, "name": name, "source": source, "page": f"p{number}"}
            | {
                "submitted": None,
                "marked_late": False,
                "code_checksum": "",
                "has_work": student != "empty",
            }
            for number, (student, name, source) in enumerate(people)
        ]
        results = [r if r["has_work"] else r | {"score": 0} for r in results]
        publish(tmp_path / "out", Graded(SETTINGS, results))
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
    assert filled == template.format("102.5").encode(encoding)
    assert "Cy Okafor (999)" in printed
    assert "Zo\xeb" in printed


def test_a_european_file_gets_a_decimal_comma(export):
    template = CANVAS.replace(",", ";").replace(".", ",").replace('"', "").replace("; ", ", ")
    assert export(template.format(""), ("4102", "", "canvas"))[0].decode() == template.format(
        "102,5"
    )


@pytest.mark.parametrize(
    ("old", "options", "new", "said"),
    [
        ("77", (), "77", "Already had another mark"),
        ("77", ("--overwrite",), "102.5", "Entered 1 mark"),
        ("EX", ("--overwrite",), "EX", "Excused"),
        ("102.50", (), "102.50", "Entered 1 mark"),
    ],
)
def test_an_existing_mark_is_kept_unless_asked(export, old, options, new, said):
    filled, printed = export(CANVAS.format(old), ("4102", "", "canvas"), options=options)
    assert filled.decode() == CANVAS.format(new)
    assert said in printed


def test_a_smaller_column_needs_scale(export):
    template, ada = CANVAS.replace("120.00", "60"), ("4102", "", "canvas")
    filled, printed = export(template.format(""), ada)
    assert (filled.decode(), "--scale" in printed) == (template.format(""), True)
    assert export(template.format(""), ada, options=["--scale"])[0].decode() == template.format(
        51.25
    )


def test_namesakes_are_never_guessed_between(export):
    twins = BRIGHTSPACE.replace("Marsh,Zo\xeb,55", "Quill,Ada,")
    ada = ("1", "Ada Quill", "brightspace")
    assert export(twins.format(""), ada)[0].decode() == twins.format("")
    two = export(BRIGHTSPACE.format(""), ada, ("2", "Ada Quill", "brightspace"))[0]
    assert two.decode() == BRIGHTSPACE.format("")
    settled = export(twins.format(""), ada, marks="student,gradebook_id\n1,417")[0]
    assert settled.decode() == twins.format("100")


def test_a_hand_in_without_code_is_left_for_a_person(export):
    template = CANVAS.replace("aquill", "empty")
    filled, printed = export(template.format(""), ("empty", "", "folder"))
    assert (filled.decode(), "No code could be read" in printed) == (template.format(""), True)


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
