"""`cardlab mark`: its server, and what several markers do to one ledger."""

import json
import mimetypes
import shutil
import socket
import sqlite3
from contextlib import closing

import pytest

from corpus import REFERENCE
from markers import COURSE, Marker, exported, held, type_into_the_sheet
from support import changed, results_in, written


def test_only_this_page_with_its_token_is_answered(out):
    client, home = Marker(out).client, "http://127.0.0.1:9"
    assert client.get("/?token=t", base_url=home).status_code == 200
    for path, headers in (
        ("/", {}),
        ("/people?token=\xe9", {}),
        ("/static/mark.js", {}),
        ("/?token=t", {"Host": "example.org:9"}),
        ("/?token=t", {"Origin": "http://example.org"}),
        ("/?token=t", {"Origin": "http://127.0.0.1:10"}),
        ("/?token=t", {"Origin": "null"}),
    ):
        assert client.get(path, base_url=home, headers=headers).status_code == 403, (path, headers)


def test_the_page_s_files_keep_their_types_whatever_the_computer_says(out, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css"):  # As some editors set them in the Windows registry.
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    kinds = [Marker(out).ask(f"/static/{name}").mimetype for name in ("mark.js", "mark.css")]
    assert kinds == ["text/javascript", "text/css"]


def test_documents_open_but_never_as_a_page(out):
    marker = Marker(out)
    kinds = [marker.ask(f"/document/{n}", student="cy").mimetype for n in range(2)]
    assert sorted(kinds) == ["application/pdf", "text/plain"]
    marker.ask("/document/5", student="cy", status=400)


def test_bad_values_are_refused_with_the_cause(out):
    marker = Marker(out)
    view, part = marker.view("ada"), marker.view("bo", "flags")["parts"][0]["cell"]
    for cell, value, said in (
        (view["cell"], {"items": [], "points": 6}, "from 0 to 5"),
        (view["cell"], {"items": [], "points": float("nan")}, "from 0 to 5"),
        (view["comment"], "x" * 5001, "over 5,000"),
        (part, {"score": 9, "reason": " "}, "reason cannot be empty"),
        ({**part, "key": ["line", "bo", "card:999"]}, {"text": "x"}, "no line 999"),
    ):
        assert said in marker.set(cell, value, 409)["error"]
    for key in (["answer", "nobody", "1"], ["hand_in", "ada", ""], ["settings", "", ""]):
        marker.set({**part, "key": key}, None, 400)
    assert marker.view("ada")["cell"]["history"] == []


def test_each_action_is_kept_and_can_be_undone(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    kim.give("ada", "1.1")
    kim.give("ada", "1.1", "1.3")
    lee.give("bo", "1.2")
    with closing(sqlite3.connect(out / "marking.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
        query = "SELECT who, at, earlier FROM actions WHERE student = 'ada' AND kind = 'answer'"
        who, at, earlier = database.execute(query).fetchall()[-1]
    assert (who, at[:2], json.loads(earlier)["items"]) == ("Kim", "20", ["1.1"])
    assert kim.undo()["undid"] == "Undid question 1 for ada (3 marks, by item 1, 3)."
    assert kim.view("ada")["mark"] == 2
    kim.undo()
    assert (kim.view("ada")["mark"], kim.view("bo")["mark"]) == (None, 2)
    assert "nothing to undo" in kim.undo(409)["error"]


def test_copies_merge_and_a_clash_is_held_back(cardlab, out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    kim, lee = Marker(out), Marker(copy, "Lee")
    for marker, item in ((kim, "1.1"), (lee, "1.3")):
        marker.give("ada", item)
        marker.give("bo", "1.2")
    lee.give("cy", "1.3")
    type_into_the_sheet(copy, "ada", "q2", "4")
    before = {path: path.read_bytes() for path in copy.iterdir() if path.is_file()}
    said = cardlab("mark", "out", "--merge", "copy")
    assert "4 actions from copy" in said and "Kim and Lee marked question 1 differently" in said
    assert before == {path: path.read_bytes() for path in before}
    for same in ("copy", "copy/marking.sqlite"):
        assert "0 actions" in cardlab("mark", "out", "--merge", same)
    assert exported(cardlab)[0]["ada"] == ""
    assert [results_in(out)[student]["written"]["1"] for student in ("bo", "cy")] == [2, 1]
    kim.settle("ada", "Keep Lee's")
    cardlab("mark", "copy", "--merge", "out")
    assert exported(cardlab)[0]["ada"] == "15" == str(results_in(copy)["ada"]["total"])


def test_another_courses_marks_are_not_merged(cardlab, out, tmp_path):
    written(tmp_path, {"other.toml": f"title = 'Other'\n{COURSE}"})
    cardlab("grade", "class", "--out", "other", "--course", "other.toml")
    for copy in ("other", "other/marking.sqlite"):
        assert "another course" in cardlab("mark", "out", "--merge", copy, expect=2)
    assert "Name a copy" in cardlab("mark", "out", "--merge", "class", expect=2)


def test_a_marker_with_a_side_of_their_own_changes_only_that(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    lee.give("ada", "1.1", cell=unmarked)
    assert lee.view("ada")["holds"] == []
    lee.give("ada", "1.1", "1.2")
    assert lee.items("ada") == {"Kim": ["1.1"], "Lee": ["1.1", "1.2"]}


def test_undoing_the_choice_in_a_clash_brings_the_clash_back(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    lee.give("ada", "1.3", cell=unmarked)
    kim.settle("ada", "Keep Kim's")
    assert kim.items("ada") == {"Kim": ["1.1"]}
    kim.undo()
    (hold,) = kim.view("ada")["holds"]
    assert hold["text"] == "Kim and Lee marked question 1 differently"


def test_nobody_settles_what_has_changed_since_they_saw_it(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    lee.give("ada", "1.3", cell=unmarked)
    (hold,) = kim.view("ada")["holds"]
    lee.give("ada", "1.2", "1.3")
    assert "has changed" in kim.ask("/settle", {"picks": [{**hold, "digit": 2}]}, 409)["error"]


def test_a_merge_lists_the_marks_that_a_changed_rubric_moves(cardlab, out, tmp_path):
    lee = Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    Marker(out).give("ada", "1.1", "1.3")
    lee.set(lee.view("ada")["rubric"][2]["cell"], {"text": "Less.", "points": 0.5})
    assert "ada: 13 -> 12.5\n    q1 3 -> 2.5" in cardlab("mark", "out", "--merge", "copy")


def test_marks_follow_a_change_in_what_a_question_is_worth(cardlab, out, tmp_path):
    lee = Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    lee.give("cy", points=4)
    marker = Marker(out)
    marker.give("ada", "1.1", "1.2", "1.3")
    marker.give("bo", points=3)
    cardlab("grade", "--out", "out")
    for most, marks in ((10, [10, 6]), (2, [2, 1.2])):
        written(tmp_path, {"course.toml": COURSE.replace("5", str(most))})
        assert f"-> {most}: the points changed" in cardlab("grade", "--out", "out")
        assert [marker.view(student)["mark"] for student in ("ada", "bo")] == marks
    assert "differently" not in cardlab("mark", "out", "--merge", "copy")
    assert marker.view("cy")["mark"] == 1.6


def test_an_adjustment_is_held_when_its_part_is_worth_something_else(cardlab, out, tmp_path):
    Marker(out).adjust("bo", 8)
    written(tmp_path, {"course.toml": COURSE + "card = 40\n"})
    cardlab("grade", "--out", "out")
    assert "changed-work" in held()["bo"]


def test_undo_leaves_another_markers_change_and_goes_on_past_it(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    kim.give("bo", "1.1")
    for marker, item in ((kim, "1.1"), (lee, "1.3"), (kim, "1.2")):
        marker.give("ada", item)
    kim.undo()
    assert kim.undo()["left"].startswith("Lee has since changed or used question 1 for ada")
    assert "for bo" in kim.undo()["undid"]
    assert (kim.items("ada"), kim.items("bo")) == ({"Lee": ["1.3"]}, {})
    lee.undo()
    assert kim.items("ada") == {"Kim": ["1.1"]}


def test_undo_in_a_clash_takes_back_one_step(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    kim.give("ada", "1.1", "1.2")
    lee.give("ada", "1.3", cell=unmarked)
    kim.undo()
    assert kim.items("ada") == {"Kim": ["1.1"], "Lee": ["1.3"]}
    kim.undo()
    assert kim.view("ada")["mark"] == 1


def test_an_item_is_not_removed_from_under_another_marker(cardlab, out, tmp_path):
    kim, lee = Marker(out), Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    kim.give("bo", "1.1", "1.3")
    kim.set(kim.view("ada")["rubric"][0]["cell"], None)
    lee.give("ada", "1.1", "1.3")
    cardlab("mark", "out", "--merge", "copy")
    assert ["removed-item" in held()[each] for each in ("ada", "bo")] == [True, False]
    kim.settle("ada", "Keep the mark")
    assert (kim.view("ada")["mark"], kim.view("ada")["holds"]) == (1, [])

    kim.set({"key": ["rubric", "", "1.new"], "seen": [], "basis": ""}, {"text": "A", "points": 1})
    Marker(out, "Lee").give("cy", "1.new")
    assert "Lee has since changed or used a rubric item" in kim.undo()["left"]


def test_giving_an_item_that_has_just_been_removed_is_a_doubt(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    kim.set(kim.view("ada")["rubric"][2]["cell"], None)
    lee.give("ada", "1.3")
    assert "removed meanwhile" in lee.view("ada")["holds"][0]["text"]


def test_a_regrade_says_when_a_mark_by_hand_hides_its_change(cardlab, out, tmp_path):
    Marker(out).adjust("bo", 9)
    type_into_the_sheet(out, "bo", "override", "9")
    exported(cardlab)
    written(tmp_path, {"course.toml": f"{COURSE}[marks]\nwaived = ['card.getters']"})
    assert "card was set by hand to 9, which still" in cardlab("grade", "class", "--out", "out")
    type_into_the_sheet(out, "ada", "override", "7")
    written(tmp_path, {"course.toml": f"{COURSE}card = 20"})
    said = cardlab("grade", "class", "--out", "out")
    assert "the override, 7, still replaces the score, now 20" in said


def test_a_comment_does_not_keep_a_mark_for_work_that_has_changed(cardlab, out, tmp_path):
    kim = Marker(out)
    kim.give("bo", "1.1")
    (file,) = (each for each in kim.view("bo", "flags")["files"] if each["module"] == "card")
    kim.set({"key": ["line", "bo", "card:1"], "seen": [], "basis": file["basis"]}, {"text": "Good"})
    code = (tmp_path / "class/bo/card.py").read_text()
    written(tmp_path / "class/bo", {"answers.md": "## 1.\nNo idea.", "card.py": f"x = 1\n{code}"})
    cardlab("grade", "class", "--out", "out")
    kim.set(kim.view("bo")["comment"], "Ask about this")
    exported(cardlab)
    assert "changed-work" in held()["bo"]
    assert results_in(out)["bo"]["line_comments"][0]["code"] == code.partition("\n")[0]
    assert "an earlier version of that file" in (out / "feedback/bo.html").read_text("utf-8")


def test_a_typed_mark_does_not_pass_to_the_work_of_a_student_who_returns(cardlab, out, tmp_path):
    cardlab("grade", "--drop", "bo", "--out", "out")
    type_into_the_sheet(out, "bo", "q1", "5")
    written(tmp_path / "class/bo", {"answers.md": "## 1.\nOther."})
    cardlab("grade", "class", "--out", "out")
    assert results_in(out)["bo"]["outdated"] == ["q1"]


@pytest.mark.parametrize(("kept", "total", "later"), [("marks.csv", "14", "15"), ("Kim", "12", "")])
def test_a_disagreement_with_the_sheet_is_a_clash(cardlab, out, kept, total, later):
    marker = Marker(out)
    marker.give("ada", "1.1")
    for column, value in (("q1", "2"), ("q2", "0")):
        type_into_the_sheet(out, "ada", column, value)
    assert exported(cardlab)[0]["ada"] == "12"
    assert results_in(out)["ada"]["rubric"]["1"][0]["is_given"]
    type_into_the_sheet(out, "ada", "q1", "4")
    marks, said = exported(cardlab)
    assert (marks["ada"], "Kim and marks.csv marked question 1 differently" in said) == ("", True)
    marker.settle("ada", f"Keep {kept}'s")
    marks, said = exported(cardlab)
    assert (marks["ada"], "a sheet still shows: ada's q1" in said) == (total, kept == "Kim")
    type_into_the_sheet(out, "ada", "q1", "5")
    assert exported(cardlab)[0]["ada"] == later


@pytest.mark.parametrize(
    ("choice", "total"), [("Use the override", 9), ("Use the parts' marks", 8)]
)
def test_an_override_and_an_adjustment_must_agree(cardlab, out, choice, total):
    marker = Marker(out)
    marker.adjust("bo", 8)
    marker.give("bo", points=0)
    for override, mark in (("8", "8"), ("9", "")):
        type_into_the_sheet(out, "bo", "override", override)
        assert exported(cardlab)[0]["bo"] == mark
    marker.settle("bo", choice)
    assert exported(cardlab)[0]["bo"] == str(total)


def test_marks_for_work_that_has_changed_are_held(cardlab, out, tmp_path):
    marker = Marker(out)
    seen_before = marker.view("bo")["cell"]
    marker.adjust("bo", 9)
    marker.set(marker.view("bo", "flags")["flags"][0], True)
    later = {"class/bo/answers.md": "## 1.\nOther.", "class/bo/card.py": REFERENCE["card"]}
    written(tmp_path, later | {"class/al/card.py": REFERENCE["card"]})
    cardlab("grade", "class", "--out", "out")
    marker.give("bo", "1.1", cell=seen_before)  # The page still showed the old answer.
    assert len(marker.view("bo", "flags")["holds"]) == 2
    marks, said = exported(cardlab)
    assert (marks["bo"], results_in(out)["bo"]["settled_flags"]) == ("", [])
    assert "the work has changed since question 1 was entered" in said
    assert exported(cardlab, "--confirm", "bo")[0]["bo"] == "11"


def test_hidden_names_are_hidden_in_file_names_too(out):
    marker = Marker(out)
    for student, topic, name in (
        ("cy", 1, "Sand"),
        ("cy", "flags", "Sand"),
        ("bo", "flags", "Reed"),
        ("bo", "held", "Reed"),
    ):
        shown, hidden = (
            json.dumps(marker.ask(f"/view/{topic}", student=student, names=names))
            for names in ("show", "hide")
        )
        assert (name in shown, name in hidden) == (True, False)


def test_shares_divide_the_class_between_copies(out):
    marker, seen = Marker(out), []
    for share in ("1/2", "2/2"):
        while not (view := marker.ask("/view/1", move="open", share=share))["isNoneLeft"]:
            marker.give(view["student"], "1.1")
            seen.append((view["student"], share))
    assert sorted(student for student, _ in seen) == ["ada", "bo", "cy"]
    assert {share for _, share in seen} == {"1/2", "2/2"}


def test_markers_see_a_repairs_patch_and_students_do_not(cardlab, out, tmp_path):
    slip = changed("card", "return self._suit", "return self._rank")["card"]
    written(tmp_path, {"class/bo/card.py": slip})
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    (part, *_) = Marker(out).view("bo", "flags")["parts"]
    assert "+        return self._suit" in part["patch"]
    assert part["earnsCredit"]
    assert "return self._suit" not in (out / "feedback/bo.html").read_text("utf-8")


def test_a_busy_port_is_named(cardlab, out):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} cannot be used" in cardlab("mark", "out", "--port", port, expect=2)
