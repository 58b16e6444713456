"""Waivers, stages, groups, regrades, Moodle's times, and Canvas's feedback."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import nbformat
import pytest

from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.staff.gradebooks import gradescope
from autograder.staff.release import kit
from corpus import REFERENCE
from markers import Marker
from shared.copies import HONEST, honest_students
from shared.default_lab import course_from, work_of
from support import (
    QUICK,
    changed,
    failures,
    graded,
    mark,
    notebook,
    results_in,
    tarred,
    unzipped,
    written,
)

CARD, ONLY_CARD = REFERENCE["card"], '[parts]\nassigned = ["card"]\n'
CARD_STAGE = "[[stage]]\nname = 'a'\nparts = ['card']\n"
LATE = "[deadline]\ndue = 2027-03-01T12:00:00Z\npercent_per_day = 10"
STAGES = """
[parts]
assigned = ["card", "scoring"]
[points]
written = 5
[deadline]
time_zone = "UTC"
percent_per_day = 10
[extensions]
bo = 2027-03-04
[[stage]]
name = "Week 1"
parts = ["card"]
due = 2027-03-01 12:00:00
[[stage]]
Name = "Week 10"
parts = ["Scoring"]
due = 2027-03-08 12:00:00
"""


def uploaded(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))[1:]


def test_a_waived_check_pays_everyone_and_spares_later_parts():
    course = replace(
        QUICK, waived=("stack.iteration", "stack.mixed", "stack.any_item", "stack.large")
    )
    upside_down = changed("stack", "yield node.item", "yield 1")
    assert failures(graded(upside_down, course, ["stack", "deck"])) == {}
    for result in (graded({"stack": ""}, course, ["stack"]), mark(work_of("x"), course, ["stack"])):
        assert result["score"] == 4


@pytest.mark.parametrize(("points", "is_rounded"), [(10, False), (3.3, True)])
def test_feedback_says_when_rounded_marks_do_not_add_up(cardlab, tmp_path, points, is_rounded):
    course = f"{ONLY_CARD}[points]\ncard = {points}"
    written(tmp_path, {"course.toml": course, "class/ada/card.py": CARD})
    cardlab("grade", "class", "--out", "out")
    (part,) = results_in(tmp_path / "out")["ada"]["parts"]
    assert (round(sum(check["score"] for check in part["checks"]), 2) != points) == is_rounded
    page = (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    assert (f"Your {points} for this part was added up before rounding" in page) == is_rounded


def test_a_regrade_lists_what_changed_and_why(cardlab, tmp_path):
    public = {
        "class/ada/card.py": CARD.replace("self._face_up", "self.up"),
        "class/bo/card.py": CARD,
    }
    written(tmp_path, public | {"class/cy/card.py": CARD, "course.toml": ONLY_CARD})
    cardlab("grade", "class", "--out", "out")
    assert "No mark changed." in cardlab("grade", "class", "--out", "out")
    written(tmp_path, {"course.toml": f"{ONLY_CARD}[marks]\nwaived = ['card.privat']"})
    assert "Did you mean card.private?" in cardlab("grade", "class", "--out", "out", expect=2)
    written(tmp_path, {"course.toml": f"{ONLY_CARD}[marks]\nwaived = ['Card.Private']"})
    written(tmp_path, {"class/bo/card.py": CARD.replace("= value", "= True")})
    written(tmp_path, {"out/feedback/my notes.html": "mine"})
    said = cardlab("grade", "class", "--out", "out", "--drop", "cy")
    assert "-> 10: card.private is now waived" in said
    assert "the hand-in changed (card.face_up" in said
    pages = {path.name for path in (tmp_path / "out/feedback").iterdir()}
    assert pages == {"ada.html", "bo.html", "my notes.html"}


def test_each_stage_has_its_own_parts_deadline_and_column(cardlab, tmp_path):
    broken = {
        "card.py": CARD.replace("return self._rank", "return 2"),
        "scoring.py": REFERENCE["scoring"],
    }
    files = {
        "course.toml": STAGES,
        "book.csv": "Student,ID,SIS Login ID,Section,Week 10 (8),Lab: week 1 (7)\n",
    }
    for name, work in (("ada", broken), ("bo", broken | {"card.py": CARD})):
        files |= {f"class/{name}/lab/{file}": text for file, text in work.items()}
        files[f"class/{name}/lab/timestamp.txt"] = "2027-03-03 09:00:00 UTC"
        files["book.csv"] += f"{name},{len(name)},{name},A,,\n"
    written(tmp_path, files)
    cardlab("grade", "class", "--out", "one", "--stage", "week 1")
    cardlab("grade", "class", "--out", "two", "--stage", "Week 10")
    one, two = results_in(tmp_path / "one"), results_in(tmp_path / "two")
    assert [(r["max_total"], r["days_late"]) for r in one.values()] == [(10, 2), (10, 0)]
    assert [(r["score"], r["max_total"], r["days_late"]) for r in two.values()] == [(12, 32, 0)] * 2
    assert "under 'Lab: week 1 (7)'" in cardlab("export", "one", "--gradebook", "book.csv")
    assert "under 'Week 10 (8)'" in cardlab("export", "two", "--gradebook", "book.csv")
    assert [uploaded(f"{out}/upload/book.csv")[1][-1] for out in ("one", "two")] == ["10", "12"]
    assert "for Week 1 in" in cardlab("grade", "class", "--out", "one")
    assert "an --out of its own" in cardlab(
        "grade", "class", "--out", "one", "--stage", "Week 10", expect=2
    )
    assert "Did you mean Week 1" in cardlab(
        "grade", "class", "--out", "x", "--stage", "Week1", expect=2
    )


@pytest.mark.slow
def test_gradescope_gets_a_zip_for_each_stage(cardlab, tmp_path):
    written(tmp_path, {"course.toml": STAGES.replace("bo =", "'Reed, Bo' =")})
    assert "for the stage Week 10" in cardlab("release", "--out", "release")
    (week_1,) = (tmp_path / "release").glob("gradescope-week-1-*.zip")
    root, scores = unzipped(week_1, tmp_path / "root/source").parent, []
    for name in ("Ada Quill", "Bo Reed"):
        metadata = {"created_at": "2027-03-03T09:00:00+00:00", "users": [{"name": name}]}
        written(
            root, {"submission/card.py": CARD, "submission_metadata.json": json.dumps(metadata)}
        )
        assert gradescope.main(root) == 0
        results = json.loads((root / "results/results.json").read_bytes())
        scores.append((results["score"], sum(test["max_score"] for test in results["tests"])))
    assert scores == [(8, 10), (10, 10)]


def test_a_part_that_is_in_no_stage_is_named(cardlab, tmp_path):
    settings = STAGES.replace('["card", "scoring"]', '["card", "scoring", "stack"]')
    written(tmp_path, {"course.toml": settings, "class/ada/card.py": CARD})
    assert "never marked with --stage: stack." in cardlab(
        "grade", "class", "--out", "one", "--stage", "week 1"
    )


def test_without_a_stage_an_extension_is_no_deadline(cardlab, tmp_path):
    work = {"class/bo/lab/card.py": CARD, "class/bo/lab/timestamp.txt": "2027-03-07 09:00:00 UTC"}
    written(tmp_path, work | {"course.toml": STAGES})
    assert "With no --stage" in cardlab("grade", "class", "--out", "out")
    assert results_in(tmp_path / "out")["bo"]["late_penalty"] == 0


def test_a_stage_with_no_due_date_has_the_courses():
    course = course_from("[deadline]\ndue = 2027-03-01T12:00:00Z\n" + CARD_STAGE, "x")
    assert course.at_stage("a").deadline.due == course.deadline.due


def test_the_kit_shows_the_stages(cardlab, tmp_path):
    written(tmp_path, kit.kit_files(course_from(STAGES, "x")))
    sentence = "Week 10 (scoring, written) is due Monday 08 March 2027, 12:00 (UTC)."
    assert sentence in (tmp_path / "README.md").read_text()
    assert sentence in cardlab("check", expect=1)
    assert "bo" not in (tmp_path / "course.toml").read_text()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[stage]\nname = 'a'", r"written \[\[stage\]\]"),
        ("[[stage]]\nparts = ['card']", "needs a name"),
        ("[[stage]]\nname = 'a'\nparts = ['crad']", "Did you mean card"),
        ("[[stage]]\nname = 'a'\nparts = ['card']\ndue = 2027-03-01", "no time zone"),
        ("[marks]\nwaived = 'card.private'", "must be a list"),
        ("[groups]\na = ['x', 1]\nb = ['X']", "in two groups: a and b"),
        (STAGES.replace("2027-03-04", "2026-03-04"), "bo is earlier than the due date of every"),
        ("[groups]\na = []", "must list"),
    ],
)
def test_bad_settings_are_named(settings, said):
    with pytest.raises(UsageError, match=said):
        course_from(settings, "x")


MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def test_a_groups_marks_and_feedback_go_to_each_member(cardlab, tmp_path):
    names = ("ada", "bo", "cy", "dee")
    rows = "".join(
        f"Participant {n},{s} X,{s}@example.org,,,10,Yes,-,-,\n" for n, s in enumerate(names, 1)
    )
    groups = "[groups]\nTeam-A = ['ada', 'bo@example.org', 'cy', 'eli']\nnobody = ['x']\n"
    files = {"class/Team-A/card.py": CARD, "class/cy/card.py": CARD, "class/dee/card.py": CARD}
    written(tmp_path, files | {"course.toml": ONLY_CARD + groups, "book.csv": MOODLE + rows})
    assert "match no hand-in: nobody" in cardlab("grade", "class", "--out", "out")
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert [row[4] for row in uploaded("out/upload/book.csv")] == ["10", "10", "", "10"]
    assert "no mark was entered (`grade --drop` one of them):\n  cy X" in said
    assert "not found in the gradebook:\n  of the group Team-A (eli)" in said
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        assert [b"Team-A" in archive.read(name) for name in archive.namelist()] == [
            True,
            True,
            False,
        ]


@pytest.mark.parametrize(
    ("header", "times"),
    [
        (MOODLE, ("Monday, 1 March 2027, 11:59 AM", "Tuesday, 2 March 2027, 9:05 PM", "3/2/27")),
        (
            "Identifiant,Nom,Courriel,Statut,Note,Note max,Modifiable,Remise,Notation,Avis\n",
            ("lundi 1 mars 2027, 11:59", "mardi 2 mars 2027, 21:05", "3/2/27"),
        ),
    ],
)
def test_lateness_comes_from_moodles_worksheet(cardlab, tmp_path, header, times):
    late = "[deadline]\ndue = 2027-03-01 12:00:00\ntime_zone = 'Europe/Paris'\npercent_per_day = 10"
    files = {"course.toml": ONLY_CARD + late, "book.csv": header}
    for number, (name, time) in enumerate(zip(("Ada Q", "Bo R", "Cy S"), times, strict=True), 1):
        files[f"class/{name}_{number}_assignsubmission_file/card.py"] = CARD
        files["book.csv"] += f'Participant {number},{name},x,,,10,Yes,"{time}",-,\n'
    written(tmp_path, files)
    cardlab("grade", "class", "--out", "out")
    assert "cannot be read: “3/2/27”" in cardlab("export", "out", "--gradebook", "book.csv")
    assert [row[4] for row in uploaded("out/upload/book.csv")] == ["10", "8", ""]
    assert "No mark changed" in cardlab("grade", "class", "--out", "out")
    assert "2 days late" in (tmp_path / "out/feedback/2.html").read_text("utf-8")
    written(tmp_path, {"book.csv": files["book.csv"].replace(times[0], times[1])})
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert "Ada Q (1): worksheets gave both" in said
    assert "late penalty:\n  Bo R (2): 2 days" in said
    assert uploaded("out/upload/book.csv")[0][4] == ""
    written(tmp_path, {"out/marks.csv": "student,days_late\n1,0\n"})
    cardlab("export", "out", "--gradebook", "book.csv")
    assert uploaded("out/upload/book.csv")[0][4] == "10"


def test_an_old_worksheets_time_is_not_given_to_new_work(cardlab, tmp_path):
    path, row = (
        "class/Ada Q_1_assignsubmission_file/card.py",
        'Participant 1,Ada Q,x,,,10,Yes,"{}",-,',
    )
    books = {f"{day}.csv": MOODLE + row.format(f"{day} March 2027, 11:00") for day in (1, 4)}
    written(tmp_path, books | {"course.toml": ONLY_CARD + LATE, path: CARD})
    cardlab("grade", "class", "--out", "out")
    assert "No time stamp" not in cardlab("export", "out", "--gradebook", "1.csv")
    written(tmp_path, {path: f"{CARD}# New\n"})
    for _ in range(2):
        cardlab("grade", "class", "--out", "out")
    assert "A newer worksheet may have it" in cardlab("export", "out", "--gradebook", "1.csv")
    cardlab("export", "out", "--gradebook", "4.csv")
    assert [uploaded(f"out/upload/{day}.csv")[0][4] for day in (1, 4)] == ["", "7"]


@pytest.mark.parametrize(("first", "mark"), [("2 March", ""), ("1 March", "10")])
def test_an_earlier_time_holds_a_late_students_mark(cardlab, tmp_path, first, mark):
    work = {"class/Ada Q_1_assignsubmission_file/card.py": CARD}
    written(tmp_path, work | {"course.toml": ONLY_CARD + LATE})
    cardlab("grade", "class", "--out", "out")
    for day in (first, "28 February"):
        row = f'Participant 1,Ada Q,x,,,10,Yes,"{day} 2027, 11:00",-,'
        written(tmp_path, {"book.csv": MOODLE + row})
        said = cardlab("export", "out", "--gradebook", "book.csv")
    assert ("worksheets gave both" in said) == (not mark)
    assert uploaded("out/upload/book.csv")[0][4] == mark


def test_a_group_that_leaves_out_its_sender_is_named(cardlab, tmp_path):
    book = "Student,ID,Section,Lab (7)\nS1,11,A,\nS2,12,A,\nS3,13,A,\n"
    files = {"course.toml": f"{ONLY_CARD}[groups]\n11 = [12]", "book.csv": book}
    written(tmp_path, files | {"class/ada_11_901_card.py": CARD})
    cardlab("grade", "class", "--out", "out")
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert "in [groups], so no mark was entered:\n  S1" in said
    assert "(left as they were):\n  S3" in said


def test_work_that_changed_before_any_time_was_read_is_named(cardlab, tmp_path):
    path = "class/Ada Q_1_assignsubmission_file/card.py"
    book = MOODLE + 'Participant 1,Ada Q,x,,,10,Yes,"1 March 2027, 11:00",-,'
    written(tmp_path, {"course.toml": ONLY_CARD + LATE, "book.csv": book})
    for work in (CARD, f"{CARD}# New\n"):
        written(tmp_path, {path: work})
        cardlab("grade", "class", "--out", "out")
    assert "as new as the hand-ins:\n  Ada Q" in cardlab("export", "out", "--gradebook", "book.csv")


def test_partners_on_gradescope_share_an_extension_and_are_no_copies(cardlab, tmp_path):
    metadata = (
        "submission_5:\n  :submitters:\n  - {':name': Ada Q, ':sid': a1}\n"
        "  - {':name': Bo R, ':sid': b2}\n  :created_at: 2027-03-03 09:00:00 +00:00\n"
    )
    work = next(iter(honest_students(HONEST).values()))
    files = {f"class/submission_5/{part}.py": source for part, source in work.items()}
    files["course.toml"] = LATE + "\n[extensions]\na1 = 2027-03-04"
    written(tmp_path, files | {"class/submission_metadata.yml": metadata})
    cardlab("grade", "class", "--out", "out")
    for result in results_in(tmp_path / "out").values():
        assert result["days_late"] == 0
        assert {each["to"] for each in result["similar"]} <= {"reference"}


def test_a_stage_of_written_answers_needs_no_code(cardlab, tmp_path):
    files = {
        "course.toml": "[[stage]]\nname = 'essay'\nparts = ['written']\n",
        "class/ada/answers.md": "## 1\nA pattern.",
        "book.csv": "Student,ID,SIS Login ID,Section,Essay (1)\nAda,1,ada,A,\n",
        "out/marks.csv": "student,q1\nada,4\n",
    }
    written(tmp_path, files)
    assert "no code was found" not in cardlab("grade", "class", "--out", "out", "--stage", "essay")
    cardlab("export", "out", "--gradebook", "book.csv")
    assert uploaded("out/upload/book.csv")[0][-1] == "4"


def test_feedback_goes_back_only_with_the_total_that_it_shows(cardlab, tmp_path):
    book = "Student,ID,Section,Lab (7)\nS1,11,A,\nS2,12,A,7\nS3,13,A,\n"
    files = {"a_11_901_card.py": CARD, "b_12_902_card.py": CARD, "c_13_903_notes.txt": "Sorry"}
    written(written(tmp_path, {"course.toml": ONLY_CARD, "book.csv": book}) / "class", files)
    cardlab("grade", "class", "--out", "out")
    cardlab("export", "out", "--gradebook", "book.csv")
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        assert archive.namelist() == ["a_11_901_card.py"]


def test_an_extension_that_went_to_the_next_stage_holds_late_work(cardlab, tmp_path):
    files = {"class/bo/lab/card.py": CARD, "class/bo/lab/timestamp.txt": "2027-03-07 09:00:00 UTC"}
    written(tmp_path, files | {"course.toml": STAGES.replace("2027-03-04", "2027-03-08")})
    said = cardlab("grade", "class", "--out", "out", "--stage", "Week 1")
    assert "bo: this is late, but the extension for “bo” may be meant for it" in said
    Marker("out").settle("bo", "It is theirs")
    cardlab("grade", "--out", "out")
    assert results_in(tmp_path / "out")["bo"]["days_late"] == 0


def test_a_group_has_its_members_times_and_extensions(cardlab, tmp_path):
    settings = (
        "[deadline]\ndue = 2027-03-01T12:00:00Z\npercent_per_day = 10\n"
        "[groups]\n55 = ['ada', 'bo', '3']\n[extensions]\n3 = 2027-03-02T12:00:00Z"
    )
    rows = "".join(
        f'Participant {n},{s} X,{s}@example.org,,,10,Yes,"4 March 2027, 11:00",-,\n'
        for n, s in enumerate(("ada", "bo"), 1)
    )
    files = {f"class/{name}_assignsubmission_file/card.py": CARD for name in ("A_55", "Cy_3")}
    written(tmp_path, files | {"course.toml": ONLY_CARD + settings, "book.csv": MOODLE + rows})
    cardlab("grade", "class", "--out", "out")
    cardlab("export", "out", "--gradebook", "book.csv")
    assert [row[4] for row in uploaded("out/upload/book.csv")] == ["8", "8"]


def test_canvas_returns_a_groups_feedback_only_to_whoever_attached_it(cardlab, tmp_path):
    groups = "[groups]\n11 = [11, 12, 13]\n"
    book = "Student,ID,Section,Lab (7)\n" + "".join(f"S{n},{n},A,\n" for n in (11, 12, 13))
    files = {"class/ada_11_901_card.py": CARD, "class/cy_13_903_card.py": CARD}
    written(tmp_path, files | {"course.toml": ONLY_CARD + groups, "book.csv": book})
    cardlab("grade", "class", "--out", "out")
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert "in feedback/:\n  of the group 11 (12)\n" in said
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        assert archive.namelist() == ["ada_11_901_card.py"]


def test_canvas_gets_feedback_as_the_kind_of_file_that_was_handed_in(cardlab, tmp_path):
    files = {
        "quillada_LATE_11_901_my work-1.zip": zipped({"card.py": CARD.encode()}),
        "quillada_LATE_11_902_notes.pdf": b"%PDF",
        "reedbo_12_903_card.py": CARD,
        "salecy_13_904_lab.ipynb": notebook(f"%%part card\n{CARD}"),
        "tandee_14_905_work.tar.gz": tarred({"card.py": CARD.encode()}),
    }
    book = "Student,ID,Section,Blackjack lab (7)\n" + "".join(
        f"S{n},{n},A,\n" for n in range(11, 15)
    )
    written(written(tmp_path, {"course.toml": ONLY_CARD, "book.csv": book}) / "class", files)
    cardlab("grade", "class", "--out", "out")
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert "send them their page in feedback/:\n  tandee (14)" in said
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        assert archive.namelist() == [name for name in files if not name.endswith((".pdf", ".gz"))]
        bundle, script, book = map(archive.read, archive.namelist())
    assert (
        zipfile.ZipFile(io.BytesIO(bundle)).read("feedback.html")
        == (tmp_path / "out/feedback/11.html").read_bytes()
    )
    assert b"# 10 / 10" in script
    assert all(line.startswith(b"#") for line in script.splitlines())
    nbformat.validate(json.loads(book))
    assert b"Feedback for salecy" in book


TEAMS = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    "Participant 13,Ada Quill,Submitted,Team A,,10\n"
    "Participant 14,Bo Reed,Submitted,Team A,,10\n"
    "Participant 12,Cy Sand,No submission,Team B,,10\n"
)


@pytest.mark.parametrize(
    ("folders", "groups", "returned"),
    [
        (["Team A_12"], "", ["Team A_12"]),
        (["Team A_12"], "[groups]\n12 = [13, 14]", ["Team A_12"]),
        (["Team A-Ada Quill_13", "Team A-Bo Reed_14"], "", []),  # The group's id is not known.
    ],
)
def test_a_moodle_teams_feedback_goes_only_under_its_id(
    cardlab, tmp_path, folders, groups, returned
):
    files = {f"class/{name}_assignsubmission_file/card.py": CARD for name in folders}
    written(tmp_path, files | {"course.toml": ONLY_CARD + groups, "book.csv": TEAMS})
    cardlab("grade", "class", "--out", "out")
    said = cardlab("export", "out", "--gradebook", "book.csv")
    assert [row[4] for row in uploaded("out/upload/book.csv")] == ["10", "10", ""]
    with zipfile.ZipFile("out/upload/book-feedback.zip") as archive:
        assert [name.partition("_assign")[0] for name in archive.namelist()] == returned
    assert ("send them their page" in said) == (not returned)
