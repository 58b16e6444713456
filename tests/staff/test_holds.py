"""Only final marks are exported. Each reason to hold one has a step that settles it."""

import shutil

import pytest

from corpus import REFERENCE, STARTERS
from markers import COURSE, Marker, canvas_book, exported, held, rows_in, type_into_the_sheet
from support import changed, results_in, written

CARD = REFERENCE["card"]
NEEDS_NUMPY = changed("card", "return self._rank", "import numpy")["card"]
LATE = "[deadline]\ndue = 2027-03-02 23:59:00\ntime_zone = 'UTC'\npercent_per_day = 10\n"
STAMP = "2027-03-05 10:00:00 UTC"


@pytest.fixture
def graded(cardlab, tmp_path):
    def grade(files, settings="", book=None):
        book = book or canvas_book("ada", "bo", "cy")
        written(tmp_path, {"course.toml": COURSE + settings, "book.csv": book})
        written(tmp_path / "class", files)
        return cardlab("grade", "class", "--out", "out", "--jobs", 1)

    return grade


@pytest.mark.parametrize(
    ("files", "settings", "kind", "choice", "total"),
    [
        ({"ada/card.py": STARTERS["card"]}, "", "nothing-started", "It really is empty", 0),
        ({"ada/work.7z": "7z"}, "", "nothing-started", "It really is empty", 0),
        ({"ada/card.py": NEEDS_NUMPY}, "", "flag", "The marks stand", None),
        ({"ada/card.py": CARD, "ada/more.ipynb": "{"}, "", "flag", "The marks stand", 10),
        ({"ada_LATE_1_9_card.py": CARD}, LATE, "no-time", "2 days late", 8),
        ({"ada/a/card.py": CARD, "ada/a/timestamp.txt": "soon"}, LATE, "no-time", "On time", 10),
        *(
            (
                {"ada/a/card.py": CARD, "ada/a/timestamp.txt": STAMP},
                f"{LATE}[extensions]\naquill = 2027-03-09",
                "stray-extension",
                choice,
                total,
            )
            for choice, total in (("It is theirs", 10), ("It is not theirs", 7))
        ),
    ],
)
def test_a_hold_and_its_step(cardlab, graded, tmp_path, files, settings, kind, choice, total):
    graded(files, settings)
    marks, said = exported(cardlab)
    ((student, kinds),) = held().items()
    assert (kinds, marks["ada"]) == ([kind], "")
    assert "cardlab mark out" in said
    assert rows_in("out/grades.csv")[1][-2] == ""
    assert "not final" in (tmp_path / f"out/feedback/{student}.html").read_text("utf-8")
    so_far = results_in(tmp_path / "out")[student]["total"]
    assert exported(cardlab, "--provisional")[0]["ada"] == str(so_far)
    Marker("out").settle(student, choice)
    cardlab("grade", "class", "--out", "out")
    assert (exported(cardlab)[0]["ada"], held()) == (str(so_far if total is None else total), {})


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({"ada/card.py": CARD, "ada/old/card.py": "class Card: x = 1"}, ""),
        ({"ada/card.py": f"{CARD}\ntry: open('/etc/hosts')\nexcept OSError: pass"}, ""),
        ({"ada_LATE_1_9_card.py": CARD}, "[deadline]\ndue = 2027-03-02T23:59:00Z"),
        ({"ada_1_9_card.py": CARD}, f"{LATE}[extensions]\nnobody = 2027-03-09"),
        ({"ada/card.py": CARD}, LATE),
    ],
)
def test_what_cost_nothing_holds_nothing(cardlab, graded, files, settings):
    graded(files, settings)
    assert (exported(cardlab)[0]["ada"], held()) == ("10", {})


def test_only_a_question_with_an_answer_waits_for_its_mark(cardlab, graded):
    graded({"ada/card.py": CARD, "ada/answers.md": "## 2\nA hat.", "bo/card.py": CARD})
    assert exported(cardlab)[0] == {"ada": "", "bo": "10", "cy": ""}
    type_into_the_sheet("out", "ada", "q2", "3")
    assert exported(cardlab)[0]["ada"] == "13"


def test_a_score_set_by_hand_settles_the_flags_about_it(cardlab, graded):
    graded({"ada/card.py": NEEDS_NUMPY, "bo/card.py": NEEDS_NUMPY, "cy/work.7z": "7z"})
    Marker("out").adjust("ada", 9)
    for student in ("bo", "cy"):
        type_into_the_sheet("out", student, "override", "7")
    assert exported(cardlab)[0] == {"ada": "9", "bo": "7", "cy": "7"}


def test_an_accepted_zero_does_not_pass_to_the_next_unreadable_file(cardlab, graded):
    graded({"ada/work.7z": "7z"})
    Marker("out").settle("ada", "It really is empty")
    graded({"ada/work.7z": "7z, again"})
    assert held() == {"ada": ["nothing-started"]}


def test_a_student_who_is_held_again_is_named_with_the_mark_that_was_sent(cardlab, graded):
    graded({"ada/card.py": CARD})
    marks = exported(cardlab)[0]
    graded({"ada/answers.md": "## 1\nAt last."}, book=canvas_book("ada", cells=marks))
    assert "from an earlier export:\n  ada: 10" in exported(cardlab)[1]


def test_the_gradebook_says_whose_an_extension_is(cardlab, graded):
    extensions = "[extensions]\nada = 2027-03-09\ncy = 2027-03-09"
    files = {
        f"{n}/a/{name}": text
        for n in "12"
        for name, text in (("card.py", CARD), ("timestamp.txt", STAMP))
    }
    graded(files, LATE + extensions)
    assert held().keys() == {"1", "2"}
    assert exported(cardlab)[0] == {"ada": "10", "bo": "7", "cy": ""}
    graded({"3/a/card.py": CARD, "3/a/timestamp.txt": STAMP}, LATE + extensions)
    assert "3" in held()
    assert exported(cardlab)[0] == {"ada": "10", "bo": "7", "cy": "10"}


def test_an_extension_of_part_of_a_day_is_not_rounded(cardlab, graded):
    graded({"ada/card.py": CARD}, f"{LATE}[extensions]\nada = 2027-03-04 18:00:00")
    for typed, mark in (("1", "10"), ("2", "")):
        type_into_the_sheet("out", "ada", "days_late", typed)
        assert exported(cardlab)[0]["ada"] == mark
    Marker("out").settle("ada", "1 day late")
    assert exported(cardlab)[0]["ada"] == "9"


@pytest.mark.parametrize(
    ("student", "row"),
    [
        ("\u0141ucja", "?ucja,"),
        ("aquill", "aquil,"),
        ("aquill", "Ada,"),  # Her own row has gone.
        ("1", "ada,\n1,"),  # Her login, by the gradebook.
    ],
)
def test_a_stray_row_holds_its_likely_owner_alone(cardlab, graded, tmp_path, student, row):
    login = "ada" if student == "1" else student
    graded({f"{student}/card.py": CARD, "bo/card.py": CARD}, book=canvas_book(login, "bo"))
    sheet = f"student,override\nbo,\n{row.replace(',', ',4', 1)}\n"
    written(tmp_path, {"out/marks.csv": sheet})
    for _ in range(2):
        assert exported(cardlab)[0] == {login: "", "bo": "10"}
    Marker("out").settle(student, "It is theirs")
    assert exported(cardlab)[0] == {login: "4", "bo": "10"}


ENGLISH = (
    "Identifier,Full name,Status,Due date,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)
FRENCH = "Identifiant,Nom,Statut,Date limite,Grade,Note max,Modifiable,Remise,Notation,Avis\n"


@pytest.mark.parametrize(
    ("header", "status", "due", "mark", "holds"),
    [
        (ENGLISH, "Submitted for grading - 2 days 10 hours late", "", "7", None),
        (
            ENGLISH,
            "Submitted - Extension granted until: Thursday, 4 March 2027, 11:59 PM",
            "",
            "9",
            None,
        ),
        (ENGLISH, "Submitted for grading", "Friday, 5 March 2027, 10:00 AM", "10", None),
        (ENGLISH, "Submitted for grading", "Monday, 1 March 2027, 10:00 AM", "7", None),
        (ENGLISH, "Submitted for grading", "5/3/2027 10:00", "", "unread-extension"),
        (ENGLISH, "Draft (not submitted) - Assignment is overdue by: 2 days", "", "", "draft"),
        (FRENCH, "Remis - Prolongation jusqu'au : mardi 9 mars 2027, 23:59", "", "10", None),
        (FRENCH, "Brouillon (non remis)", "", "", "draft"),
        (FRENCH, "Remis", "vendredi 5 mars 2027, 10:00", "", "unread-extension"),
    ],
)
def test_moodles_extensions_overrides_and_drafts(cardlab, graded, header, status, due, mark, holds):
    row = f'Participant 7,Ada Quill,"{status}","{due}",,30,Yes,"5 March 2027, 10:00",-,\n'
    graded({"Ada Quill_7_assignsubmission_file/card.py": CARD}, LATE, header + row)
    assert held() == {"7": ["no-worksheet"]}
    assert exported(cardlab)[0] == {"Participant 7": mark}
    assert held() == ({"7": [holds]} if holds else {})


def test_work_that_moodle_got_after_the_download_is_held(cardlab, graded, monkeypatch):
    row = 'Participant 7,Ada Quill,Submitted,,,30,Yes,"5 March 2021, 10:00",-,\n'
    monkeypatch.setattr(
        "autograder.staff.grade.arrivals.timestamp", lambda: "2021-03-01T10:00+00:00"
    )
    graded({"Ada Quill_7_assignsubmission_file/card.py": CARD}, book=ENGLISH + row)
    assert (exported(cardlab)[0], held()) == ({"Participant 7": ""}, {"7": ["newer-work"]})
    monkeypatch.setattr(
        "autograder.staff.grade.arrivals.timestamp", lambda: "2021-03-07T10:00+00:00"
    )
    graded({"Ada Quill_7_assignsubmission_file/card.py": f"{CARD}\n# Again"}, book=ENGLISH + row)
    assert exported(cardlab)[0] == {"Participant 7": "10"}


def test_an_extension_reopens_the_days_late_and_is_shown_with_them(cardlab, graded):
    graded({"ada_LATE_1_9_card.py": CARD}, LATE)
    Marker("out").settle("1", "2 days late")
    type_into_the_sheet("out", "1", "days_late", "2")
    assert exported(cardlab)[0]["ada"] == "8"
    graded({}, f"{LATE}[extensions]\n1 = 2027-03-03")
    (hold,) = Marker("out").holds("1")
    assert "their extension, 2027-03-03 23:59" in hold["text"]
    assert [choice["name"] for choice in hold["choices"] if not choice["isForOne"]] == ["On time"]
    Marker("out").settle("1", "1 day late")
    assert exported(cardlab)[0]["ada"] == "9"


def test_work_that_is_graded_during_its_extension_is_on_time(cardlab, graded):
    settings = f"{LATE.replace('2027', '2020')}[extensions]\n1 = 2999-03-03"
    graded({"ada_LATE_1_9_card.py": CARD}, settings)
    assert exported(cardlab)[0]["ada"] == "10"


def test_a_stray_row_in_another_markers_copy_is_not_left_behind(cardlab, graded, tmp_path):
    graded({"aquill/card.py": CARD})
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    written(tmp_path, {"copy/marks.csv": "student,override\naquill,\naquil,6\n"})
    assert "may be aquill" in cardlab("mark", "out", "--merge", "copy", expect=2)


def test_an_older_sheet_that_is_saved_over_ours_loses_nothing_unnoticed(cardlab, graded, tmp_path):
    graded({"ada/card.py": CARD})
    older, marker = (tmp_path / "out/marks.csv").read_bytes(), Marker("out")
    marker.adjust("ada", 3)
    marker.undo()
    type_into_the_sheet("out", "ada", "override", "9")
    type_into_the_sheet("out", "ada", "comment", "See me.")
    exported(cardlab)
    (tmp_path / "out/marks.csv").write_bytes(older)
    assert "See me." in exported(cardlab)[1]
    assert held() == {"ada": ["emptied-cell"]}
