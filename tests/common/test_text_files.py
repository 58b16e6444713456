"""Bytes to text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.common.text_files import decode
from autograder.staff.folder.marks_sheet import MarksSheet
from corpus import REFERENCE
from shared.default_lab import course_with
from support import written

LETTERS = "abc xyz\n\xe9\xf1\xdf\u0159\u0416\u738b\u82b3\u2660\u2665\u2192\u201c\U0001f600"


@given(st.text(LETTERS, max_size=60), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_anything_else(comment, encoding):
    for text in (f"student,comment\nada,{comment}", f"# {comment}\n{REFERENCE['scoring']}"):
        decoded = decode(text.encode(encoding))
        assert (decoded.text, decoded.guess) == (text, "")
        assert decoded.encode(text) == text.encode(encoding)


@pytest.mark.parametrize(
    ("comment", "encoding", "name"),
    [
        (
            "P\u0159\xedli\u0161 \u017elu\u0165ou\u010dk\xfd k\u016f\u0148. D\u011bkuji.",
            "cp1250",
            "Windows-1250",
        ),
        ("Tr\xe8s bien, \xe9l\xe8ve s\xe9rieux. Voil\xe0, \xe7a marche.", "mac_roman", "Mac Roman"),
        ("Sch\xf6ne L\xf6sung, gr\xf6\xdftenteils richtig", "cp1252", "Windows-1252"),
        ("Tr\xe8s bien, Jos\xe9 Pe\xf1a", "cp1252", "Windows-1252"),
    ],
)
def test_an_old_encoding_is_read_and_named(tmp_path, comment, encoding, name):
    written(tmp_path, {"marks.csv": f'student,comment\nada,"{comment}"'.encode(encoding)})
    sheet = MarksSheet(tmp_path / "marks.csv", course_with(), {"ada": ""})
    assert sheet.values["ada"]["comment"] == comment
    assert f"was read as {name}" in sheet.warnings[0]
