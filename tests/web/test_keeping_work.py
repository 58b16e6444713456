"""The browser edition loses nothing, and shows only what is true of the code as it is."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograder.common.archives import zipped
from autograder.wording.terminal import OWN_TEST_FAILS
from corpus import REFERENCE
from shared.browser import open_work, wait_until_idle
from support import FULL_MARKS, changed, module_files, work_zip
from web.pages import downloaded, finished, press, saved, visit, write

pytestmark = pytest.mark.slow
OLD = Path(__file__).parent.parent / "compatibility/second_release"
FULL_FOR_BACKUPS = """() => {
    const setItem = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, value) {
        if (key.includes("backups/")) throw new Error("full");
        setItem.call(this, key, value);
    };
}"""


def written_work(page):
    stored = page.evaluate("({ ...localStorage })")
    by_key = {name.split(":", 2)[2]: text for name, text in stored.items()}
    return {key: text for key, text in by_key.items() if "." in key or key.startswith("answers/")}


def test_a_download_brings_back_all_that_was_typed(page, tmp_path):
    write(page, "print('an example')", ".predict")
    write(page, "print('trying')")
    visit(page, "card")
    write(page, "def whole_hours(minutes): pass", ".warm-up")
    page.locator("#editor .cm-content").focus()
    page.keyboard.insert_text("# Only a note so far\n")
    visit(page, "experiment")
    write(page, 'show_shuffles("riffle")', "#lesson")
    page.get_by_label("Question 1").fill(" 1. Pick\n## 2\nQuestion 3: no\n")
    before = written_work(page)
    assert len(before) == 6
    expect(page.locator("#downloaded.yellow")).to_have_text("Not downloaded yet")
    downloaded(page, tmp_path / "got.zip")
    expect(page.locator("#downloaded.soft")).to_have_text("Downloaded just now")

    page.evaluate("localStorage.clear()")
    page.reload()
    open_work(page, "submission.zip", (tmp_path / "got.zip").read_bytes())
    assert written_work(page) == before
    page.reload()
    visit(page, "experiment")
    expect(page.locator("#lesson .cm-content").first).to_have_text('show_shuffles("riffle")')
    visit(page, "start")
    example = page.locator(".predict").first
    expect(example.locator(".cm-content")).to_have_text("print('an example')")
    press(example, "Put the original back")
    expect(example.locator(".cm-content")).not_to_contain_text("an example")


def test_open_asks_before_it_takes_other_results(page, tmp_path):
    def run(call):
        write(page, call, "#lesson")
        page.get_by_role("button", name="Run show_shuffles").first.click()
        wait_until_idle(page)
        expect(page.locator("#lesson .box img")).to_have_count(1)

    open_work(page, "work.zip", work_zip())
    visit(page, "experiment")
    run('show_shuffles("simple", times=2)')
    newer = downloaded(page, tmp_path / "got.zip").read_bytes()
    run('show_shuffles("simple", times=1)')
    page.set_input_files("#open", {"name": "submission.zip", "mimeType": "", "buffer": newer})
    expect(page.get_by_role("dialog")).to_contain_text("result 1")
    press(page, "Replace")
    expect(page.locator("#lesson .cm-content").first).to_contain_text("times=2")
    assert "times=1" in saved(page, "backups/result-1.1.bak")


def test_nothing_goes_unless_its_backup_was_saved(page):
    visit(page, "card")
    write(page, "mine = 1")
    page.evaluate(FULL_FOR_BACKUPS)
    press(page, "Start again")
    press(page.get_by_role("dialog"), "Start again")
    expect(page.get_by_role("dialog")).to_contain_text("could not save a backup")
    press(page.get_by_role("dialog"), "Close")
    page.set_input_files("#open", {"name": "w.zip", "mimeType": "", "buffer": work_zip()})
    press(page, "Replace")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was opened")
    assert written_work(page) == {"blackjack/card.py": "mine = 1"}


def test_work_follows_moodles_changing_address(host, context):
    def address(revision):
        return f"/pluginfile.php/7/mod_resource/content/{revision}/"

    for revision in (10, 11):
        shutil.copytree(host[0] / "whole/web", host[0] / address(revision)[1:])
    page = context.new_page()
    page.goto(f"{host[1]}/whole/")
    older = {f"cardlab:{address(n)}:blackjack/card.py": f"revision = {n}" for n in (9, 10)}
    page.evaluate("older => Object.assign(localStorage, older) && 0", older)
    page.goto(f"{host[1]}{address(10)}#deck")
    write(page, "mine = 1")
    page.goto(f"{host[1]}{address(11)}#deck")
    expect(page.locator("#editor .cm-content")).to_have_text("mine = 1")
    assert written_work(page) == {
        "blackjack/card.py": "revision = 10",
        "backups/card.py.1.bak": "revision = 9",
        "blackjack/deck.py": "mine = 1",
    }


def test_work_that_the_second_release_saved_opens_whole(host, context, tmp_path):
    stored = json.loads((OLD / "browser-storage.json").read_bytes())
    page = context.new_page()
    page.goto(f"{host[1]}/whole/")
    page.evaluate("stored => Object.assign(localStorage, stored) && 0", stored)
    before = written_work(page)
    page.goto(f"{host[1]}/whole/web/#experiment")
    expect(page.get_by_label("Question 2")).to_have_value(before["answers/2"])
    expect(page.locator("#lesson .box img")).to_have_count(1)
    expect(page.locator("#total")).to_have_text(f"{FULL_MARKS}/{FULL_MARKS}")
    got = downloaded(page, tmp_path / "got.zip").read_bytes()
    page.evaluate("localStorage.clear()")
    page.reload()
    open_work(page, "submission.zip", got)
    assert written_work(page) == before


@pytest.mark.thorough
def test_an_ipad_is_named_to_pyodide_and_storage_is_asked_to_persist(host, context):
    context.add_init_script(
        """Object.defineProperties(navigator, {
            platform: { value: "MacIntel" }, maxTouchPoints: { value: 5 } });
        if (navigator.storage) navigator.storage.persist = async () => (window.wasAsked = true);"""
    )
    page = context.new_page()
    page.goto(f"{host[1]}/whole/web/#card")
    open_work(page, "card.py", REFERENCE["card"].encode())
    finished(page, "Check")
    expect(page.locator("#total")).to_have_text(f"10/{FULL_MARKS}")
    assert page.workers[0].evaluate("navigator.platform") == "iPad"
    assert page.evaluate("window.wasAsked")


def test_the_age_of_the_last_download_is_shown(page):
    week_ago = "JSON.stringify([Date.now() - 6.5 * 86400e3, 0])"
    page.evaluate(f"localStorage['cardlab:/whole/web/:downloaded'] = {week_ago}")
    page.reload()
    expect(page.locator("#downloaded")).to_have_text("Downloaded 6 days ago")


def test_an_edit_puts_all_that_depends_on_it_out_of_date(page):
    def out_of_date():
        return page.locator("nav a", has_text="out of date").evaluate_all(
            "links => links.map(link => link.dataset.page)"
        )

    uses_tools = {
        "scoring": f"from blackjack import tools\n{REFERENCE['scoring']}",
        "tools": "X = 1",
    }
    open_work(page, "work.zip", work_zip(uses_tools))
    finished(page, "Check all")
    assert out_of_date() == []
    visit(page, "deck")
    write(page, REFERENCE["deck"] + "# Changed")
    assert out_of_date() == ["deck", "reader", "simple_shuffle", "fisher_yates", "game"]
    finished(page, "Check")
    expect(page.locator("#changed")).to_be_visible()
    finished(page, "Check all")
    page.get_by_label("File", exact=True).select_option(label="tools.py")
    write(page, "X = 1 / 0")
    assert {"scoring", "game"} <= {*out_of_date()}


@pytest.mark.parametrize("width", [1400, 768])
def test_check_all_shows_its_result_after_a_reload_on_the_experiment(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit(page, "experiment")
    page.reload()
    expect(finished(page, "Check all").get_by_role("table")).to_be_visible()


def test_a_failing_test_of_ones_own_takes_the_heading(page):
    tests = {"my_tests/test_stack.py": b"def test_it():\n    assert 1 == 2\n"}
    open_work(page, "work.zip", zipped(module_files() | tests))
    visit(page, "stack")
    expect(finished(page, "Check").locator("h2")).to_have_text(OWN_TEST_FAILS)


def test_on_a_phone_each_view_has_the_full_height(page):
    def is_tall(selector):
        box = page.locator(selector).bounding_box()
        is_narrow = page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return is_narrow and box["height"] > 0.75 * 664

    page.set_viewport_size({"width": 390, "height": 664})
    open_work(page, "work.zip", work_zip(changed("stack", "self._size += 1", "self._size += 2")))
    press(page, "Close")
    press(page, "Menu")
    visit(page, "stack")
    assert is_tall("#lesson")
    press(page, "Your code")
    assert is_tall("#editor")
    finished(page, "Check")
    assert is_tall("#output")
    press(page, "Go to your code")
    expect(page.locator("#editor .marked")).to_be_in_viewport()
