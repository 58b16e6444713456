"""`cardlab mark`: its server, its store, and the page in Chromium."""

import csv
import json
import mimetypes
import re
import shutil
import socket
import sqlite3

import pytest
from playwright.sync_api import expect

from autograder.staff.marking.app import create_app
from autograder.staff.marking.folder import Folder
from benchmarks.marking import marking_page
from corpus import REFERENCE
from support import ROOT, changed, results_in, unzipped, written

COURSE = '[parts]\nassigned = ["card"]\n[points]\nwritten = 5\n'
GRADEBOOK = "Student,ID,SIS Login ID,Section,Blackjack lab (7)\n" + "".join(
    f"{name},{number},{name},A,\n" for number, name in enumerate(("ada", "bo", "cy"), 1)
)
TRICK = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"


@pytest.fixture
def out(cardlab, tmp_path):
    wrong = changed("card", "return self._suit", "return 0 * 1 + 0")["card"]
    files = {
        "course.toml": COURSE,
        "book.csv": GRADEBOOK,
        "class/ada/card.py": REFERENCE["card"],
        "class/ada/answers.md": f"## 1.\nIt repeats. {TRICK}\n## 2.\nA hat.\n",
        "class/bo/card.py": f"{wrong}\n# {TRICK}\n",
        "class/bo/old/card.py": "class Card: x = 1",
        "class/bo/answers.md": "## 1.\nA pattern.\n",
        "class/cy/card.py": REFERENCE["card"],
        "class/cy/answers.pdf": "%PDF-1.4",
        "class/cy/answers.html": TRICK,
    }
    written(tmp_path, files)
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    return tmp_path / "out"


class Marker:
    def __init__(self, folder, name="Kim"):
        self.client, self.name = create_app(Folder(folder), "t").test_client(), name

    def ask(self, path, data=None, status=200, **query):
        options = {"base_url": "http://127.0.0.1:9", "query_string": {"token": "t", **query}}
        method, body = ("GET", None) if data is None else ("POST", {"who": self.name, **data})
        response = self.client.open(path, method=method, json=body, **options)
        assert response.status_code == status, response.text
        return response.json if response.is_json else response

    def view(self, student, topic=1):
        return self.ask(f"/view/{topic}", student=student)

    def set(self, cell, value, status=200):
        return self.ask("/set", {**cell, "value": value}, status)

    def give(self, student, *items, cell=None):
        self.set(
            cell or self.view(student)["cell"], {"items": items, "points": None, "comment": ""}
        )


def exported(cardlab, *options):
    said = cardlab("export", "out", "--gradebook", "book.csv", *options)
    with open("out/upload/book.csv", newline="") as file:
        return {row[0]: row[-1] for row in list(csv.reader(file))[1:]}, said


def type_into_the_sheet(out, student, column, value):
    rows = list(csv.reader((out / "marks.csv").read_text().splitlines()))
    next(row for row in rows if row[0] == student)[rows[0].index(column)] = value
    (out / "marks.csv").write_text("\n".join(map(",".join, rows)) + "\n")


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
    answer, part = marker.view("ada")["cell"], marker.view("bo", "flags")["parts"][0]["cell"]
    for cell, value, said in (
        (answer, {"items": [], "points": 6, "comment": ""}, "from 0 to 5"),
        (answer, {"items": [], "points": float("nan"), "comment": ""}, "from 0 to 5"),
        (answer, {"items": [], "points": 1, "comment": "x" * 5001}, "over 5,000"),
        (part, {"score": 9, "reason": " "}, "reason cannot be empty"),
        ({**part, "key": ["line", "bo", "card:999"]}, {"text": "x"}, "no line 999"),
    ):
        assert said in marker.set(cell, value, 409)["error"]
    marker.set({**answer, "key": ["answer", "nobody", "1"]}, None, 400)
    assert marker.view("ada")["cell"]["history"] == []


def test_each_action_is_kept_and_can_be_undone(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    kim.give("ada", "1.1")
    kim.give("ada", "1.1", "1.3")
    lee.give("bo", "1.2")
    with sqlite3.connect(out / "marking.sqlite") as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        query = "SELECT who, at, earlier FROM actions WHERE student = 'ada'"
        who, at, earlier = database.execute(query).fetchall()[-1]
    assert (who, at[:2], json.loads(earlier)["items"]) == ("Kim", "20", ["1.1"])
    marks = []
    for _ in range(2):
        kim.ask("/undo", {})
        marks.append(kim.view("ada")["mark"])
    assert (marks, kim.view("bo")["mark"]) == ([2, None], 2)
    assert "nothing to undo" in kim.ask("/undo", {}, 409)["error"]
    kim.give("bo", "1.3")
    assert "Kim has changed that" in lee.ask("/undo", {}, 409)["error"]


def test_copies_merge_and_a_clash_is_held_back(cardlab, out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    kim, lee = Marker(out), Marker(copy, "Lee")
    for marker, item in ((kim, "1.1"), (lee, "1.3")):
        marker.give("ada", item)
        marker.give("bo", "1.2")
    lee.give("cy", "1.3")
    assert "3 actions from copy. 1 clash" in cardlab("mark", "out", "--merge", "copy")
    assert "0 actions" in cardlab("mark", "out", "--merge", "copy/marking.sqlite")
    marks, said = exported(cardlab)
    assert (marks["ada"], marks["cy"]) == ("", "11")
    assert "Kim and Lee marked question 1 differently" in said
    assert results_in(out)["bo"]["written"]["1"] == 2
    kim.give("ada", "1.3")
    cardlab("mark", "copy", "--merge", "out")
    assert exported(cardlab)[0]["ada"] == "11" == str(results_in(copy)["ada"]["total"])


def test_undoing_the_choice_in_a_clash_brings_the_clash_back(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    lee.give("ada", "1.3", cell=unmarked)
    kim.give("ada", "1.1")
    kim.ask("/undo", {})
    (doubt,) = kim.view("ada")["doubts"]
    assert doubt["text"] == "Kim and Lee marked question 1 differently"


def test_a_merge_lists_the_marks_that_a_changed_rubric_moves(cardlab, out, tmp_path):
    lee = Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    Marker(out).give("ada", "1.1", "1.3")
    lee.set(lee.view("ada")["rubric"][2]["cell"], None)
    assert "ada: 13 -> 12\n    q1 3 -> 2" in cardlab("mark", "out", "--merge", "copy")


def test_marks_follow_a_change_in_what_a_question_is_worth(cardlab, out, tmp_path):
    marker = Marker(out)
    marker.give("ada", "1.1", "1.2", "1.3")
    marker.set(marker.view("bo")["cell"], {"items": [], "points": 3, "comment": ""})
    shutil.copytree(out, tmp_path / "copy")
    for most, marks in ((10, [10, 6]), (2, [2, 1.2])):
        written(tmp_path, {"course.toml": COURSE.replace("5", str(most))})
        said = cardlab("grade", "class", "--out", "out")
        assert f"-> {most}: the points changed" in said and "scaled to match" in said
        assert [marker.view(student)["mark"] for student in ("ada", "bo")] == marks
    assert "other points" in cardlab("mark", "out", "--merge", "copy", expect=2)
    (tmp_path / "copy/results.json").unlink()
    assert "other points" in cardlab("mark", "out", "--merge", "copy/marking.sqlite", expect=2)


def test_undo_brings_back_nothing_from_before_a_change_of_points(cardlab, out, tmp_path):
    marker = Marker(out)
    marker.set(marker.view("ada")["rubric"][0]["cell"], None)
    written(tmp_path, {"course.toml": COURSE.replace("5", "10")})
    cardlab("grade", "class", "--out", "out")
    assert "points have changed" in marker.ask("/undo", {}, 409)["error"]


def test_an_adjustment_is_held_when_its_part_is_worth_something_else(cardlab, out, tmp_path):
    written(tmp_path, {"class/bo/card.py": "class Card: y = 2"})
    cardlab("grade", "class", "--out", "out")
    marker = Marker(out)
    (part,) = marker.view("bo", "flags")["parts"]
    assert part["score"] == 0
    marker.set(part["cell"], {"score": 8, "reason": "Handed in on paper."})
    written(tmp_path, {"course.toml": COURSE + "card = 40\n"})
    cardlab("grade", "class", "--out", "out")
    assert exported(cardlab)[0]["bo"] == ""


def test_undo_never_takes_back_another_markers_mark(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    for marker, item in ((kim, "1.1"), (lee, "1.3"), (kim, "1.2")):
        marker.give("ada", item)
    kim.ask("/undo", {})
    assert "Lee has changed that" in kim.ask("/undo", {}, 409)["error"]
    assert kim.view("ada")["cell"]["value"]["items"] == ["1.3"]
    lee.ask("/undo", {})
    assert kim.view("ada")["cell"]["value"]["items"] == ["1.1"]


def test_undo_in_a_clash_takes_back_one_step(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    unmarked = lee.view("ada")["cell"]
    kim.give("ada", "1.1")
    kim.give("ada", "1.1", "1.2")
    lee.give("ada", "1.3", cell=unmarked)
    kim.ask("/undo", {})
    sides = [each for each in kim.view("ada")["cell"]["history"] if each["isCurrent"]]
    assert {side["who"]: side["value"]["items"] for side in sides} == {
        "Kim": ["1.1"],
        "Lee": ["1.3"],
    }
    kim.ask("/undo", {})
    assert kim.view("ada")["mark"] == 1


def test_both_sides_of_a_clash_are_shown_after_much_typing(cardlab, out, tmp_path):
    lee = Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    Marker(out).give("ada", "1.1")
    for size in range(25):
        lee.set(lee.view("ada")["cell"], {"items": ["1.3"], "points": None, "comment": "x" * size})
    written(tmp_path, {"copy/marks.ods": "x"})
    assert "marks.ods differs from yours" in cardlab("mark", "out", "--merge", "copy")
    history = Marker(out).view("ada")["cell"]["history"]
    assert [each["who"] for each in history if each["isCurrent"]] == ["Kim", "Lee"]


def test_an_item_is_not_removed_from_under_another_marker(cardlab, out, tmp_path):
    kim, lee = Marker(out), Marker(shutil.copytree(out, tmp_path / "copy"), "Lee")
    kim.give("bo", "1.1", "1.3")
    kim.set(kim.view("ada")["rubric"][0]["cell"], None)
    lee.give("ada", "1.1", "1.3")
    cardlab("mark", "out", "--merge", "copy")
    assert [bool(results_in(out)[each]["unsettled"]) for each in ("ada", "bo")] == [True, False]
    (doubt,) = kim.view("ada")["doubts"]
    assert doubt["cell"]["isOutdated"]
    kim.set(doubt["cell"], doubt["cell"]["value"])
    assert exported(cardlab)[0]["ada"] == "11"

    kim.set({"key": ["rubric", "", "1.new"], "seen": [], "basis": ""}, {"text": "A", "points": 1})
    Marker(out, "Lee").give("cy", "1.new")
    assert "answers have that item" in kim.ask("/undo", {}, 409)["error"]


def test_giving_an_item_that_has_just_been_removed_is_a_doubt(out):
    kim, lee = Marker(out), Marker(out, "Lee")
    kim.set(kim.view("ada")["rubric"][2]["cell"], None)
    lee.give("ada", "1.3")
    assert "removed meanwhile" in lee.view("ada")["doubts"][0]["text"]


def test_a_regrade_says_when_a_mark_by_hand_hides_its_change(cardlab, out, tmp_path):
    marker = Marker(out)
    marker.set(marker.view("bo", "flags")["parts"][0]["cell"], {"score": 9, "reason": "Close."})
    type_into_the_sheet(out, "bo", "override", "9")
    exported(cardlab)
    written(tmp_path, {"course.toml": f"{COURSE}[marks]\nwaived = ['card.getters']"})
    assert "card was set by hand to 9, which still" in cardlab("grade", "class", "--out", "out")
    type_into_the_sheet(out, "ada", "override", "7")
    written(tmp_path, {"course.toml": f"{COURSE}card = 20"})
    said = cardlab("grade", "class", "--out", "out")
    assert "the override, 7, still replaces the score, now 20" in said


def test_a_copy_without_its_cache_does_not_blame_the_student(out):
    shutil.rmtree(out / ".cache")
    assert "Copy the whole folder" in Marker(out).view("ada", "flags")["whyNoCode"]


def test_a_comment_does_not_keep_a_mark_for_work_that_has_changed(cardlab, out, tmp_path):
    kim = Marker(out)
    kim.give("bo", "1.1")
    (file,) = (each for each in kim.view("bo", "flags")["files"] if each["module"] == "card")
    kim.set({"key": ["line", "bo", "card:1"], "seen": [], "basis": file["basis"]}, {"text": "Good"})
    code = (tmp_path / "class/bo/card.py").read_text()
    written(tmp_path / "class/bo", {"answers.md": "## 1.\nNo idea.", "card.py": f"x = 1\n{code}"})
    cardlab("grade", "class", "--out", "out")
    cell, (remark,) = kim.view("bo")["cell"], kim.view("bo", "flags")["comments"]
    kim.set(cell, {**cell["value"], "comment": "Ask about this"})
    kim.set(remark, remark["value"])
    assert exported(cardlab)[0]["bo"] == ""
    assert results_in(out)["bo"]["line_comments"][0]["code"] == code.partition("\n")[0]


def test_undo_does_not_skip_over_keeping_a_students_marks(out):
    kim = Marker(out)
    kim.give("bo", "1.1")
    kim.ask("/publish", {"confirmed": ["ada"]})
    assert "cannot be undone" in kim.ask("/undo", {}, 409)["error"]
    assert kim.view("bo")["mark"] == 2


def test_a_typed_mark_does_not_pass_to_the_work_of_a_student_who_returns(cardlab, out, tmp_path):
    type_into_the_sheet(out, "bo", "q1", "5")
    shutil.move(tmp_path / "class/bo", tmp_path / "bo")
    cardlab("grade", "class", "--out", "out")
    written(shutil.move(tmp_path / "bo", tmp_path / "class/bo"), {"answers.md": "## 1.\nOther."})
    cardlab("grade", "class", "--out", "out")
    assert results_in(out)["bo"]["outdated"] == ["q1"]


@pytest.mark.parametrize(("use", "total"), [("sheet", "14"), ("page", "12")])
def test_a_disagreement_with_the_sheet_waits_for_a_choice(cardlab, out, use, total):
    marker = Marker(out)
    marker.give("ada", "1.1")
    type_into_the_sheet(out, "ada", "q1", "2")
    assert exported(cardlab)[0]["ada"] == "12"
    type_into_the_sheet(out, "ada", "q1", "4")
    marks, said = exported(cardlab)
    assert marks["ada"] == ""
    assert "marks.csv gives 4 for q1, but the marking page gives 2" in said
    (doubt,) = marker.view("ada")["doubts"]
    marker.set(doubt["cell"], {"sheet": 4, "page": 2, "use": use})
    assert exported(cardlab)[0]["ada"] == total
    type_into_the_sheet(out, "ada", "q1", "5")
    assert exported(cardlab)[0]["ada"] == ""


def test_an_override_and_an_adjustment_must_agree(cardlab, out):
    marker = Marker(out)
    marker.set(marker.view("ada", "flags")["parts"][0]["cell"], {"score": 8, "reason": "Style."})
    for override, total in (("8", "8"), ("9", "")):
        type_into_the_sheet(out, "ada", "override", override)
        assert exported(cardlab)[0]["ada"] == total


def test_marks_for_work_that_has_changed_are_flagged(cardlab, out, tmp_path):
    marker = Marker(out)
    seen_before = marker.view("bo")["cell"]
    marker.give("ada", "1.1")
    flags = marker.view("bo", "flags")
    marker.set(flags["parts"][0]["cell"], {"score": 9, "reason": "Close."})
    marker.set(flags["flags"][0], {"note": ""})
    later = {"class/bo/answers.md": "## 1.\nOther.", "class/bo/card.py": REFERENCE["card"]}
    written(tmp_path, later | {"class/al/card.py": REFERENCE["card"]})
    cardlab("grade", "class", "--out", "out")
    marker.give("bo", "1.1", cell=seen_before)  # The page still showed the old answer.
    assert len(marker.view("bo", "flags")["doubts"]) == 2
    marks, said = exported(cardlab)
    assert (marks["ada"], marks["bo"], results_in(out)["bo"]["settled_flags"]) == ("12", "", [])
    assert "the work has changed since question 1 was entered" in said
    assert exported(cardlab, "--confirm", "bo")[0]["bo"] == "11"


def test_a_newer_or_damaged_store_stops_everything(cardlab, out):
    Marker(out).give("ada", "1.1")
    with sqlite3.connect(out / "marking.sqlite") as database:
        database.execute("PRAGMA user_version = 2")
    assert "newer cardlab" in cardlab("export", "out", "--gradebook", "book.csv", expect=2)
    (out / "marking.sqlite").write_text("no database" * 99)
    assert "cannot be used" in cardlab("mark", "out", expect=2)


def test_a_busy_port_is_named(cardlab, out):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} cannot be used" in cardlab("mark", "out", "--port", port, expect=2)


def test_a_folder_of_the_first_release_opens_with_its_typed_marks(tmp_path):
    unzipped(ROOT / "tests/compatibility/first_release/graded.zip", tmp_path)
    folder = next(tmp_path.rglob("results.json")).parent
    with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    typed = {row["student"]: float(row["q1"].replace(",", ".")) for row in rows if row["q1"]}
    marker = Marker(folder)
    assert typed
    assert {student: marker.view(student)["mark"] for student in typed} == typed
    assert marker.view(next(iter(typed)), "flags")["files"]
    marker.ask("/publish", {"confirmed": []})
    assert {s: r["written"]["1"] for s, r in results_in(folder).items() if s in typed} == typed


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#main")).to_have_attribute("aria-busy", "false")


@pytest.mark.slow
def test_an_answer_that_is_replaced_while_on_show_is_not_marked_unseen(cardlab, out, context):
    with marking_page(out) as address:
        page = context.new_page()
        page.goto(address)
        expect(page.locator(".answer")).to_contain_text("It repeats.")
        written(out.parent, {"class/ada/answers.md": "## 1.\nOther."})
        cardlab("grade", "class", "--out", "out")
        press(page, "1", "2", "3")
        expect(page.get_by_role("dialog")).to_contain_text("This answer has changed")
        expect(page.locator(".answer")).to_have_text("Other.")
    assert exported(cardlab)[0]["ada"] == ""


@pytest.mark.slow
def test_number_keys_follow_the_rubric_that_the_marker_saw(out, context):
    with marking_page(out) as address:
        page, other = context.new_page(), Marker(out, "Lee")
        page.goto(address)
        expect(page.locator(".answer")).to_contain_text("It repeats.")
        other.set(other.view("ada")["rubric"][0]["cell"], None)
        press(page, "2", "1")
        expect(page.get_by_role("dialog")).to_contain_text("The rubric has changed")
        assert other.view("ada")["cell"]["value"]["items"] == ["1.2"]
        page.get_by_role("button", name="Close").click()

        page.get_by_label("Edit item 1").click()
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("#item-2")).to_have_count(0)
        expect(page.get_by_role("dialog")).to_have_count(0)

        page.locator("#student").dispatch_event("pointerdown")
        page.locator("#student").focus()
        page.locator("#student").select_option(index=1)
        press(page, "1", "n")
        assert other.view("bo")["cell"]["value"]["items"] == ["1.3"]
        expect(page.locator("#student option:checked")).to_have_text("cy")


@pytest.mark.slow
def test_a_mark_goes_where_it_was_meant_as_it_was_typed(out, context):
    with marking_page(out) as address:
        page = context.new_page()
        page.goto(address)
        field = page.get_by_label("Or a mark")
        for typed in ("0,5", "3-"):
            field.fill(typed)
            press(page, "Escape")
            expect(page.locator("#mark")).to_have_text("0.5 / 5")
        expect(page.get_by_role("alert")).to_contain_text("is not a number")
        field.fill("4")
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("location.reload()")
        expect(page.locator("#mark")).to_have_text("4 / 5")
        field.fill("3")
        page.locator("#topic-2").click(delay=300)
        expect(page.locator(".answer")).to_have_text("A hat.")

        type_into_the_sheet(out, "bo", "q2", "44")
        page.locator("#student").select_option(index=1)
        expect(page.get_by_role("alert")).to_contain_text("44")
        expect(page.locator("#student option:checked")).to_have_text("ada")
        type_into_the_sheet(out, "bo", "q2", "")
    assert Marker(out).view("ada")["mark"] == 3


@pytest.mark.slow
def test_two_markers_a_kill_a_regrade_and_an_export(cardlab, out, tmp_path, context):
    with marking_page(out) as address:
        kim, lee = pages = [context.new_page() for _ in range(2)]
        for page, name in zip(pages, ("Kim", "Lee"), strict=True):
            page.goto(address)
            page.get_by_label("Marker").fill(name)
            press(page, "Escape")
        expect(kim.locator(".answer")).to_have_text(f"It repeats. {TRICK}")
        press(kim, "1", "2", "c")
        kim.keyboard.type("Well seen, 1 more.")
        press(kim, "Escape", "n", "1", "3", "3", "2", "u")
        expect(kim.locator("#mark")).to_have_text("2 / 5")
        press(lee, "3")  # Lee has not seen Kim's mark for the same answer.
        lee.get_by_role("button", name="Keep Kim's").click()
        expect(lee.locator("#mark")).to_have_text("4 / 5")
        press(lee, "n", "0", "h")
        expect(lee.get_by_role("link", name="Open document")).to_have_count(2)
        expect(lee.locator("#topic-1")).to_contain_text("done")
        assert not re.search(r"\b(ada|bo|cy)\b", lee.locator("body").inner_text())
        lee.get_by_label("Edit item 1").click()
        lee.get_by_label("Points").fill("1.5")
        lee.keyboard.press("Enter")
        expect(lee.locator("#item-1")).to_contain_text("1.5")

        kim.locator("#topic-flags").click()
        expect(kim.locator(".listing")).to_contain_text(TRICK)
        kim.get_by_label("Adjust card").click()
        kim.get_by_label("Mark, out of").fill("7")
        kim.get_by_label("Reason").fill("Only one getter is wrong.")
        kim.get_by_role("button", name="Save").click()
        kim.locator(".line", has_text="return 0 * 1").get_by_role("button").click()
        kim.get_by_label("Comment, which").fill("Which field has the suit?")
        kim.get_by_role("button", name="Save").click()
        expect(kim.locator(".remark")).to_be_visible()
        kim.get_by_role("button", name="Settle").first.click()
        expect(kim.get_by_text("Settled by Kim")).to_be_visible()
        assert {page.title() for page in pages} == {"Marking: Blackjack lab"}
    press(lee, "1")
    expect(lee.get_by_role("alert")).to_contain_text("Not saved")

    written(tmp_path, {"course.toml": f"seed = 'another'\n{COURSE}"})
    assert "q1 none -> 3.5: marked by hand" in cardlab("grade", "class", "--out", "out")
    assert exported(cardlab)[0] == {"ada": "13.5", "bo": "8.5", "cy": "10"}
    for student, texts in {
        "ada": [
            "13.5 / 30",
            "Question 1: 3.5 / 5",
            "Well seen, 1 more.",
            "It is deterministic",
            TRICK,
        ],
        "bo": ["8.5 / 30", "Only one getter", "return 0 * 1 + 0", "Which field has the suit?"],
        "cy": ["Question 1: 0 / 5"],
    }.items():
        kim.goto((out / f"feedback/{student}.html").as_uri())
        for text in texts:
            expect(kim.locator("body")).to_contain_text(text)
        lost = kim.locator("h2 + .lost .number").all_inner_texts()
        assert (
            30 + sum(float(n.replace("\u2212", "-")) for n in lost)
            == results_in(out)[student]["total"]
        )

    kim.goto((out / "index.html").as_uri())
    for _ in range(2):
        kim.get_by_role("button", name="total").click()
    kim.reload()
    expect(kim.locator("#students tbody td:first-child")).to_have_text(["ada", "cy", "bo"])
    kim.get_by_label("Search").fill("BO")
    cells = kim.locator("#students tbody tr:visible td").all_inner_texts()
    assert float(cells[2]) + float(cells[3]) + float(cells[4]) == float(cells[-2]) == 8.5
