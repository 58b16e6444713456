"""A class as it comes: who is who, and which attempt counts."""

from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest

from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.staff.intake import find_hand_ins, submission_in
from autograder.staff.intake.times import read_stamp, read_time
from corpus import REFERENCE
from shared.default_lab import LAB
from support import module_files, tarred, work_zip, written

CARD = REFERENCE["card"].encode()
OLD = b"class Card: 'old'"
RECEIPT = (
    "Name: Ada Quill (a_quill)\nAssignment: HW_1\n\nFiles:\n"
    "\tOriginal filename: card.py\n\tFilename: HW_1_a_quill_attempt_2026-03-02-21-05-33_c1.py\n"
)
MARCH = datetime(2026, 3, 2, 21, 5)


def load(hand_in):
    work = submission_in(hand_in.student, hand_in.read(), LAB)
    work.flags += hand_in.flags
    return work


DOWNLOADS = {
    "canvas": (
        {
            "quillada_LATE_4102_88031_card-1.py": CARD,
            "quillada_4102_text.html": b"hello",
            "quillada_77_88032_my work_2_3.zip": work_zip(),
        },
        [("4102", "quillada", None, True), ("77", "quillada", None, False)],
    ),
    "canvas anonymous": ({"LATE_anon_x7Yq2_88031_card.py": CARD}, [("x7Yq2", "", None, True)]),
    "moodle": (
        {
            "Ada Quill_731_assignsubmission_file/card.py": CARD,
            "Ada Quill_731_assignsubmission_onlinetext/onlinetext.html": b"",
            "Ada Quill_732_assignsubmission_file_/card.py": CARD,
            "Zo\xeb Marsh_9_assignsubmission_file_card.py": CARD,
        },
        [(n, name, None, False) for n, name in (("731", "Ada Quill"), ("732", "Ada Quill"))]
        + [("9", "Zo\xeb Marsh", None, False)],
    ),
    "blackboard": (
        {
            "HW_1_a_quill_attempt_2026-03-01-09-00-00_card.py": OLD,
            "HW_1_a_quill_attempt_2026-03-02-21-05-33_c1.py": CARD,
            "HW_1_a_quill_attempt_2026-03-02-21-05-33.txt": RECEIPT.encode(),
            "HW_1_b_quill_attempt_2026-03-02-21-05-00_card.py": CARD,
        },
        [("a_quill", "Ada Quill", MARCH.replace(second=33), False), ("b_quill", "", MARCH, False)],
    ),
    "brightspace": (
        {
            "5120-9034 - Ada Quill-Lee - Mar 2, 2026 1205 PM - card.py": OLD,
            "5120-9034 - Ada Quill-Lee - Mar 2, 2026 905 PM - card.py": CARD,
            "5120-9034 - Ada Quill-Lee - Feb 27, 2026 1159 PM - card.py": OLD,
            "88-9034 - Marsh, Bo - Mar 2, 2026 905 PM/card.py": CARD,
            "index.html": b"",
        },
        [("5120", "Ada Quill-Lee", MARCH, False), ("88", "Marsh, Bo", MARCH, False)],
    ),
    "canvas with odd files": (
        {
            "pen\u0303ajose\u0301_1_81_card.py": CARD,
            "reedbo_2_82_card.py": CARD,
            "reedbo_2_81_LICENSE": b"",
            "o'neilcy_3_83_card.py": CARD,
        },
        [
            ("1", "pe\xf1ajos\xe9", None, False),
            ("2", "reedbo", None, False),
            ("3", "o'neilcy", None, False),
        ],
    ),
    "blackboard in Spanish": (
        {
            "Lab_s_1_intento_2026-03-02-21-05-00_c1.py": CARD,
            "Lab_s_1_intento_2026-03-02-21-05-00.txt": b"Nombre: Ada Quill (s_1)\r\n\r\n"
            b"\tOriginal: card.py\r\n\tArchivo: Lab_s_1_intento_2026-03-02-21-05-00_c1.py\r\n",
        },
        [("s_1", "Ada Quill", MARCH, False)],
    ),
    "brightspace in other forms": (
        {
            "1-9 - Ada Quill - 2 March, 2026 905 PM/card.py": CARD,
            "2-9 - Bo Reed - 20270417 - Mar 2, 2026 9_05 PM - card.py": CARD,
            "3-9 - csorrel - Cy Sorrel - 2 mars 2026 2105/card.py": CARD,
            "4-9 - Dee Fox - 2026-03-02 2105 - card.py": CARD,
        },
        [
            (str(n), name, MARCH, False)
            for n, name in enumerate(("Ada Quill", "Bo Reed", "Cy Sorrel", "Dee Fox"), 1)
        ],
    ),
    "gradescope": (
        {
            "submission_5/card.py": CARD,
            "submission_metadata.yml": b"---\nsubmission_5:\n  :submitters:\n"
            b"  - {':name': Ada Quill, ':sid': 007}\n...\n"
            b"  - {':name': Bo Reed, ':email': bo@example.invalid}\n"
            b"  :created_at: 2026-03-02 22:05:00.000000000 +01:00\n",
        },
        [
            (sid, name, MARCH.replace(tzinfo=timezone.utc), False)
            for sid, name in (("007", "Ada Quill"), ("bo@example.invalid", "Bo Reed"))
        ],
    ),
    "nbgrader": (
        {
            "nbgrader_config.py": b"",
            "source/blackjack/card.py": OLD,
            "submitted/aquill/blackjack/blackjack/card.py": CARD,
            "submitted/aquill/blackjack/timestamp.txt": b"2026-03-02 21:05:00.123456 UTC",
            "submitted/aquill/ps0/cards.py": OLD,
            "submitted/aquill/ps0/timestamp.txt": b"2026-01-01 00:00:00",
        },
        [("aquill", "", MARCH.replace(microsecond=123456, tzinfo=timezone.utc), False)],
    ),
    "folder": (
        {"ada/card.py": CARD, "Ada2.zip": work_zip(), "bo.v2.tar.gz": tarred(module_files())},
        [(name, "", None, False) for name in ("Ada2", "ada", "bo.v2")],
    ),
}


@pytest.mark.parametrize("packing", ["folder", "zip", "wrapped zip", "zip in a folder", "tar"])
@pytest.mark.parametrize("download", DOWNLOADS)
def test_each_download_is_recognised(tmp_path, download, packing):
    files, expected = DOWNLOADS[download]
    if packing == "wrapped zip":
        files = {f"Week 3/{name}": data for name, data in files.items()}
    path = written(
        tmp_path / "in",
        files
        if packing == "folder"
        else {"all.zip": (tarred if packing == "tar" else zipped)(files)},
    )
    hand_ins, _ = find_hand_ins(path if "folder" in packing else path / "all.zip", LAB)
    assert [(h.student, h.name, h.submitted, h.marked_late) for h in hand_ins] == expected
    assert {hand_in.source for hand_in in hand_ins} == {download.split()[0]}
    for hand_in in hand_ins:
        submission = load(hand_in)
        assert (submission.modules["card"], submission.attention) == (REFERENCE["card"], [])


def students(tmp_path, files):
    return {h.student: load(h) for h in find_hand_ins(written(tmp_path / "in", files), LAB)[0]}


@pytest.mark.parametrize(
    "names",
    [
        ("ada_2026_01_hw", "bo_2026_01_hw"),
        ("cs_101_2027_ada", "cs_101_2027_bo"),
        ("lab_3_20270011_ada", "lab_3_20270012_bo"),
    ],
)
def test_names_that_only_look_like_canvas_are_not_merged(tmp_path, names):
    assert tuple(students(tmp_path, {f"{name}.zip": work_zip() for name in names})) == names


@pytest.mark.parametrize("prefix", ["lab3/", "2027/spring/"])
def test_wrappers_and_gradebooks_are_seen_through(tmp_path, prefix):
    files = {f"{prefix}{name}": work_zip() for name in ("ada.zip", "bo.zip")}
    assert list(students(tmp_path, files | {f"{prefix}cy.py": CARD, "book.csv": b""})) == [
        "ada",
        "bo",
        "cy",
    ]


def test_a_hand_in_that_may_be_several_students_is_flagged(tmp_path):
    files = {"mon/ada.zip": work_zip(), "mon/bo.zip": work_zip()}
    files["tue.zip"] = zipped({"cy_1_7_card.py": CARD, "dee_2_8_card.py": CARD})
    for work in students(tmp_path, files).values():
        assert work.attention[0].startswith("this may be several students' work")


def test_one_id_with_two_names_is_kept_apart_and_flagged(tmp_path):
    found = students(tmp_path, {f"{who}_7_assignsubmission_file/card.py": CARD for who in "AB"})
    assert [work.attention for work in found.values()] == [["two hand-ins have the id 7"]] * 2


def test_a_stray_among_lms_names_gets_a_row(tmp_path):
    found = students(tmp_path, {"Ada_7_assignsubmission_file/card.py": CARD, "by email.pdf": b""})
    assert list(found) == ["7", "by email"]
    assert "whose is it?" in found["by email"].attention[-1]


def test_earlier_attempts_come_with_the_latest(tmp_path):
    stem = "1-2 - Ada - Mar {}, 2026 905 PM - {}.py"
    files = {stem.format(day, part): CARD for day, part in ((10, "card"), (9, "deck"), (1, "game"))}
    ((latest,), _) = find_hand_ins(written(tmp_path / "in", files), LAB)
    assert [[*each.read().files.content] for each in (*latest.earlier, latest)] == [
        ["game.py"], ["deck.py"], ["card.py"],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("stamp", "zone", "in_utc"),
    [
        ("2027-03-03 14:30:00.123456 EST", "America/New_York", "2027-03-03T19:30"),
        ("2027-03-03 14:30:00 EST", None, "2027-03-03T19:30"),
        ("2026-11-01 01:30:00 EDT", "America/New_York", "2026-11-01T05:30"),
        ("2026-11-01 01:30:00 EST", "America/New_York", "2026-11-01T06:30"),
        ("2027-07-03 14:30:00 CEST", "UTC", "2027-07-03T12:30"),
        ("2027-03-03 14:30:00 +03", None, "2027-03-03T11:30"),
        ("2027-03-03 14:30:00 +0545", None, "2027-03-03T08:45"),
        ("2027-03-03 14:30:00 CST", "America/Chicago", "2027-03-03T20:30"),
        ("2027-03-03 14:30:00 CST", "Asia/Shanghai", "2027-03-03T06:30"),
        ("2027-03-03 14:30:00 CST", "UTC", None),
        ("2027-03-03 14:30:00 XYZ", None, None),
    ],
)
def test_a_stamp_may_name_its_zone(stamp, zone, in_utc):
    moment = read_stamp(stamp, zone and ZoneInfo(zone))
    assert (moment and moment.isoformat()[:16]) == in_utc


@pytest.mark.parametrize("prefix", ["ada/", "ada/blackjack/", "ada/hw/blackjack/"])
def test_a_class_of_one(tmp_path, prefix):
    assert list(students(tmp_path, module_files(prefix=prefix) | {"ada/notes/a.txt": b""})) == [
        "ada"
    ]


def test_an_escaping_path_in_the_class_zip_refuses_that_student_alone(tmp_path):
    data = zipped({"ada/card.py": CARD, "bo/card.py": CARD, "bo/../../ada/card.py": OLD})
    ada, bo = (load(h) for h in find_hand_ins(written(tmp_path, {"c.zip": data}) / "c.zip", LAB)[0])
    assert (ada.modules, ada.attention) == ({"card": REFERENCE["card"]}, [])
    assert "leads out of its archive" in bo.attention[0]


@pytest.mark.parametrize("files", [module_files(), {"card.py": CARD, "answers.md": b"1. Yes"}])
def test_one_students_work_is_not_a_class(tmp_path, files):
    with pytest.raises(UsageError, match=r"one student's work.*--student"):
        students(tmp_path, files)


def test_text_typed_into_blackboard_is_kept(tmp_path):
    boxes = "\nSubmission Field:\n<p>1. It repeats &amp; repeats.</p>\n\nComments:\n"
    boxes += "There are no student comments for this assignment.\n\nFiles:"
    receipt = {"HW_1_a_quill_attempt_2026-03-02-21-05-33.txt": RECEIPT.replace("\nFiles:", boxes)}
    assert students(tmp_path, receipt)["a_quill"].answers == {1: "It repeats & repeats."}


@pytest.mark.parametrize(
    ("date", "month"),
    [
        ("Tue, Sept. 12, 2027", 9),
        ("2027 March 12", 3),
        ("2027-03-12", 3),
        ("marted\xec, 12 ottobre 2027", 10),
        ("martes, 12 de enero del 2027", 1),
        ("mar. 12 juil. 2027", 7),
        ("Freitag, 12. M\xe4rz 2027 um", 3),
        ("ter\xe7a-feira, 12 de mar\xe7o de 2027", 3),
        ("maanantai, 12 marraskuuta 2027", None),
        ("mar\u021bi, 12 ianuarie 2027", None),
        ("mar, 12 ian 2027", None),
        ("12 jui 2027", None),
    ],
)
def test_no_other_word_is_taken_for_a_month(date, month):
    assert read_time(f"{date} 21:05") == (month and datetime(2027, month, 12, 21, 5))
