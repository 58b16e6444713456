"""The marking page in Chromium, above all with two windows. Also the class page."""

import re

import pytest
from playwright.sync_api import expect

from corpus import REFERENCE
from markers import COURSE, TRICK, Marker, canvas_book, exported, held, type_into_the_sheet
from shared.marking_page import marking_page
from support import results_in, written

pytestmark = pytest.mark.slow


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#main")).to_have_attribute("aria-busy", "false")


def window(context, address, name=None, student=None):
    page = context.new_page()
    page.goto(address)
    expect(page.locator(".answer").first).to_be_visible()
    if name:
        page.get_by_label("Marker").fill(name)
        press(page, "Escape")
    if student:
        page.locator("#student").select_option(label=student)
        page.locator("#student").blur()
        press(page)
    return page


def on_show(page):
    return page.locator("#student option:checked")


class SlowServer:
    """Keeps a page's requests waiting, until the block ends."""

    def __init__(self, page):
        self.page, self.waiting = page, []

    def __enter__(self):
        self.page.route("**/*", self.take)

    def take(self, route):
        if self.waiting is None:
            route.continue_()
        else:
            self.waiting.append(route)

    def __exit__(self, *_):
        expect(self.page.locator("#main")).to_have_attribute("aria-busy", "true")
        waiting, self.waiting = self.waiting, None
        for route in waiting:
            route.continue_()


def test_a_second_marker_who_starts_with_the_same_key_makes_a_clash(cardlab, out, context):
    with marking_page(out) as address:
        kim, lee = window(context, address, "Kim"), window(context, address, "Lee", "ada")
        expect(lee.get_by_text("Kim has this open too")).to_be_visible()
        press(kim, "1")
        press(lee, "1", "2", "3")
        expect(lee.get_by_text("Kim and Lee marked question 1 differently")).to_be_visible()
    assert Marker(out).items("ada") == {"Kim": ["1.1"], "Lee": ["1.1", "1.2", "1.3"]}
    assert exported(cardlab)[0]["ada"] == ""


def test_a_mark_that_arrives_while_an_answer_is_open_is_not_replaced_unseen(out, context):
    with marking_page(out) as address:
        kim, lee = window(context, address, "Kim"), window(context, address, "Lee", "ada")
        press(kim, "1")
        press(lee, "c", "x", "Escape")
        expect(lee.get_by_text("Kim has marked this since you opened it")).to_be_visible()
        press(lee, "2")
    assert Marker(out).items("ada") == {"Kim": ["1.1"], "Lee": ["1.2"]}


def test_three_markers_are_sent_to_three_answers(out, context):
    with marking_page(out) as address:
        pages = [window(context, address) for _ in range(3)]
        assert [on_show(page).inner_text() for page in pages] == ["ada", "bo", "cy"]
        press(pages[0], "1", "n")
        expect(pages[0].get_by_role("status")).to_contain_text("is with other markers")
        pages[1].goto("about:blank")
        expect(pages[1].locator("#main")).to_have_count(0)
        for _ in range(50):  # Its goodbye may still be on its way.
            press(pages[0], "n")
            if on_show(pages[0]).inner_text() == "bo":
                break
        expect(on_show(pages[0])).to_have_text("bo")


@pytest.mark.parametrize("moves_on", [False, True])
def test_text_typed_straight_after_c_is_never_a_shortcut(cardlab, out, context, moves_on):
    text = "unusual but useful, 1 of 2"
    with marking_page(out) as address:
        kim, lee = window(context, address, "Kim"), window(context, address, "Lee", "cy")
        press(lee, "3")
        with SlowServer(kim):
            kim.keyboard.type("1nc" if moves_on else "1c")
            kim.keyboard.type(text[:15])
        kim.keyboard.type(text[15:])
        press(kim, "Escape")
    exported(cardlab)
    results = results_in(out)
    assert [result["written"]["1"] for result in results.values()] == [2, None, 1]
    comments = {student: r["answer_comments"] for student, r in results.items()}
    assert comments == {"ada": {}, "bo": {}, "cy": {}, "bo" if moves_on else "ada": {"1": text}}


def test_after_a_restart_undo_takes_back_only_its_own_windows_mark(out, context):
    with marking_page(out) as address:
        window(context, address, "Kim")
    with marking_page(out) as address:
        one, other = window(context, address), window(context, address)
        names = [page.get_by_label("Marker").input_value() for page in (one, other)]
        assert names[0] != names[1]
        other.get_by_label("Marker").fill(names[0])  # Even under one name.
        press(one, "1")
        press(other, "Escape", "2")
        one.reload()
        expect(one.locator("#mark")).to_have_text("2 / 5")
        press(one, "u", "u")
        expect(one.get_by_role("alert")).to_contain_text("nothing to undo")
    assert [Marker(out).view(student)["mark"] for student in ("ada", "bo")] == [None, 2]


def test_a_comment_goes_on_through_a_clash_and_outlives_its_markers_mark(cardlab, out, context):
    with marking_page(out) as address:
        kim, lee = window(context, address, "Kim"), window(context, address, "Lee", "ada")
        press(kim, "1")
        lee.keyboard.type("3cThe first half,")
        expect(lee.get_by_text("marked question 1 differently")).to_be_visible()
        lee.keyboard.type(" and the second.", delay=40)
        lee.get_by_role("button", name="Keep Kim's").click()
        expect(lee.locator("#mark")).to_have_text("2 / 5")
        press(kim, "c", "A", "Escape")
        expect(kim.get_by_text("will see both comments")).to_be_visible()
    exported(cardlab)
    ada = results_in(out)["ada"]
    assert (ada["written"]["1"], ada["answer_comments"]["1"]) == (
        2,
        "The first half, and the second.\n\nA",
    )


def test_a_line_comment_waits_for_its_line_number(cardlab, out, context):
    with marking_page(out) as address:
        kim, lee = pages = [window(context, address, name) for name in ("Kim", "Lee")]
        for page in pages:
            page.locator("#topic-flags").click()
            press(page)
        lee.locator("#student").select_option(label="bo")
        lee.locator("#student").blur()
        for page, text in ((kim, "Unused."), (lee, "Unclear.")):
            press(page, "c")
            page.keyboard.type(text)
            page.get_by_label("Line", exact=True).fill("")
            page.get_by_role("button", name="Save").click()
            expect(page.get_by_label("Comment, which")).to_have_value(text)
            page.get_by_label("Line", exact=True).fill("3")
            page.get_by_role("button", name="Save").click()
            expect(page.locator(".remark").last).to_have_text(text)
    exported(cardlab)
    comments = results_in(out)["bo"]["line_comments"]
    assert [(each["line"], each["text"]) for each in comments] == [(3, "Unused."), (3, "Unclear.")]


def test_errors_undo_and_the_next_answer_are_in_view(cardlab, out, context, tmp_path):
    long = "## 1.\n" + "A long answer.\n" * 200
    written(tmp_path, {f"class/{student}/answers.md": long for student in ("ada", "bo")})
    cardlab("grade", "class", "--out", "out")
    with marking_page(out) as address:
        kim = window(context, address, "Kim")
        press(kim, "1")
        kim.evaluate("scrollTo(0, 2000)")
        press(kim, "9")
        expect(kim.get_by_text("The rubric has no item 9")).to_be_in_viewport()
        expect(kim.get_by_role("status")).to_have_text("That was not done.")
        press(kim, "n", "2")
        assert kim.evaluate("scrollY") == 0
        press(window(context, address, "Lee", "bo"), "3")
        press(kim, "u")
        expect(kim.get_by_role("alert")).to_contain_text("Lee has since changed")
        press(kim, "u")
        expect(kim.get_by_role("status")).to_contain_text("Undid question 1 for ada (2 marks")
    assert [Marker(out).view(student)["mark"] for student in ("ada", "bo")] == [None, 3]


def test_one_key_settles_a_student_and_two_a_whole_kind(cardlab, tmp_path, context):
    late = "[deadline]\ndue = 2027-03-02T23:59:00Z\npercent_per_day = 10"
    names = ("ada", "bo", "cy", "dee")
    files = {f"class/{s}_LATE_{n}_9{n}_card.py": REFERENCE["card"] for n, s in enumerate(names, 1)}
    written(tmp_path, files | {"course.toml": COURSE + late, "book.csv": canvas_book(*names)})
    cardlab("grade", "class", "--out", "out")
    with marking_page(tmp_path / "out") as address:
        page = context.new_page()
        page.goto(address)
        page.locator("#topic-held").click()
        expect(page.locator(".hold")).to_have_count(4)
        press(page, "ArrowDown", "2", "a", "3", "u")
        expect(page.get_by_role("status")).to_have_text("Undid 3 decisions made at once.")
        press(page, "a", "1")
        expect(page.get_by_text("Nobody is held")).to_be_visible()
    assert (exported(cardlab)[0], held()) == ({"ada": "9", "bo": "8", "cy": "9", "dee": "9"}, {})


@pytest.mark.parametrize("width", [1400, 390])
def test_the_class_tables_header_and_search(cardlab, tmp_path, context, width):
    names = ["\u0141ucja", "S\xf8ren", *(f"x{number}" for number in range(50))]
    written(
        tmp_path, {f"class/{name}/notes.txt": "Sorry." for name in names} | {"course.toml": COURSE}
    )
    cardlab("grade", "class", "--out", "out")
    page = context.new_page()
    page.set_viewport_size({"width": width, "height": 700})
    page.goto((tmp_path / "out/index.html").as_uri())
    rows = page.locator("#students tbody tr:visible")
    rows.nth(45).scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="student")).to_be_in_viewport()
    for typed, found in (("soren", "S\xf8ren"), ("luc", "\u0141ucja")):
        page.get_by_label("Search").fill(typed)
        expect(rows.locator("td:first-child")).to_have_text([found])
    rows.get_by_role("link").first.click()
    expect(page.get_by_text("Feedback for")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("luc")
    expect(rows).to_have_count(1)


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


def test_number_keys_follow_the_rubric_that_the_marker_saw(out, context):
    with marking_page(out) as address:
        page, other = context.new_page(), Marker(out, "Lee")
        page.goto(address)
        expect(page.locator(".answer")).to_contain_text("It repeats.")
        other.set(other.view("ada")["rubric"][0]["cell"], None)
        press(page, "2", "1")
        expect(page.get_by_role("dialog")).to_contain_text("The rubric has changed")
        assert other.items("ada") == {page.get_by_label("Marker").input_value(): ["1.2"]}
        page.get_by_role("button", name="Close").click()

        page.get_by_label("Edit item 1").click()
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("#item-2")).to_have_count(0)
        expect(page.get_by_role("dialog")).to_have_count(0)

        page.locator("#student").dispatch_event("pointerdown")
        page.locator("#student").focus()
        page.locator("#student").select_option(index=1)
        press(page, "1", "n")
        assert [*other.items("bo").values()] == [["1.3"]]
        expect(page.locator("#student option:checked")).to_have_text("cy")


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


def test_two_markers_a_kill_a_regrade_and_an_export(cardlab, out, tmp_path, context):
    with marking_page(out) as address:
        kim, lee = pages = window(context, address, "Kim"), window(context, address, "Lee", "ada")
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
        assert not re.search(r"\b(ada|bo|cy|Sand)\b", lee.locator("body").inner_text())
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
    assert exported(cardlab)[0] == {"ada": "", "bo": "8.5", "cy": ""}
    assert exported(cardlab, "--provisional")[0] == {"ada": "13.5", "bo": "8.5", "cy": "10"}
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
