"""No mark ever reaches another student."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.common.errors import UsageError
from autograder.staff import identity
from autograder.staff.folder.marks_sheet import MarksSheet
from autograder.staff.folder.sheets import new_sheet
from autograder.staff.gradebooks.layout import read_layout
from autograder.staff.gradebooks.matching import match
from shared.default_lab import course_with

# All invented, and all different people.
NAMES = [
    "李明",
    "王芳",
    "明李",
    "दीपा",
    "दीप",
    "かき",
    "がき",
    "Lê Ánh",
    "Lê Anh",
    "Zoë Marsh",
    "Zoé Marsh",
    "Иван",
    "Инна",
    "علي",
    "عمر",
    "Ada Quill",
    "Ada Brook",
    "Bo A. Reed",
    "Team A",
]
NUMBERS = ["042", "42", "0042", "7", "007", "112", "1.10", "1.1"]
DAMAGE = [
    lambda text: text,
    lambda text: f"{float(text):g}" if text in NUMBERS else text,
    lambda text: text.encode("cp1252", "replace").decode("cp1252"),
    lambda text: unicodedata.normalize("NFD", text),
]
people = st.lists(st.sampled_from(NAMES + NUMBERS), min_size=2, max_size=8, unique=True)


@settings(max_examples=300)
@given(people, st.sampled_from(DAMAGE), st.data())
def test_a_row_of_marks_goes_to_its_own_student_or_to_nobody(
    tmp_path_factory, everyone, damage, data
):
    with_marks = data.draw(st.lists(st.sampled_from(everyone), min_size=1, unique=True))
    rows = [[damage(each), f"for {n}" * (each in with_marks)] for n, each in enumerate(everyone)]
    folder = tmp_path_factory.mktemp("graded")
    (folder / "marks.csv").write_bytes(new_sheet([["student", "comment"], *rows]).to_bytes())
    try:
        sheet = MarksSheet(folder / "marks.csv", course_with(), dict.fromkeys(everyone, ""))
    except UsageError:
        assert damage is DAMAGE[1]
        return
    for student, values in sheet.values.items():
        assert values["comment"] == f"for {everyone.index(student)}"
    assert len(sheet.values) + len(sheet.strays) == len(with_marks)
    if damage in (DAMAGE[0], DAMAGE[3]):
        assert sheet.values.keys() == set(with_marks)


def hand_in(student, name="", source="folder"):
    return {
        "student": student,
        "name": name,
        "source": source,
        "gradebook_id": "",
        "sent_by_hand": False,
    }


@settings(max_examples=300)
@given(people, st.sampled_from(DAMAGE), st.data())
def test_a_mark_goes_to_its_own_gradebook_row_or_to_none(everyone, damage, data):
    handed_in = data.draw(st.lists(st.sampled_from(everyone), min_size=1, unique=True))
    rows = [["Student", "ID", "SIS User ID", "Section", "Lab (1)"]]
    for number, each in enumerate(everyone):
        name, sis = ("", damage(each)) if each in NUMBERS else (damage(each), "")
        rows.append([name, f"c{number}", sis, "A", ""])
    matches = match([hand_in(each) for each in handed_in], read_layout(rows, None, ["Lab"]))
    for student, (person, _) in matches.items():
        assert person.ids["id"] == f"c{everyone.index(student)}"
    if damage in (DAMAGE[0], DAMAGE[3]):
        assert matches.keys() == set(handed_in)


@given(st.sampled_from(NAMES), st.sampled_from(NAMES))
def test_a_moodle_number_counts_only_with_its_name(ours, theirs):
    rows = [["Identifier", "Full name", "Grade"], ["Participant 7", theirs, ""]]
    matches = match([hand_in("7", ours, "moodle")], read_layout(rows, None, [""]))
    assert bool(matches) == (ours == theirs)


@pytest.mark.parametrize(
    ("one", "other", "is_same", "is_similar"),
    [
        ("Quill, Ada", "quillada", True, True),
        ("Ada Quill", "QUILL ada", True, True),
        ("Zo\xeb Marsh", "Zoe Marsh", False, True),
        ("Zo\xeb Marsh", "Zo\xe9 Marsh", False, False),
        ("", "", False, False),
    ],
)
def test_names(one, other, is_same, is_similar):
    assert (identity.same_name(one, other), identity.similar_name(one, other)) == (
        is_same,
        is_similar,
    )
