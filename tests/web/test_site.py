"""The browser edition, in Chromium."""

import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.common.archives import zipped
from autograder.staff.release.site import PYODIDE_CDN, PYODIDE_FILES
from autograder.submission.release_record import FILE_NAME as RECORD
from autograder.wording.results import checks_of
from autograder.wording.terminal import STATUS_WORDS, first_to_fix, heading
from corpus import REFERENCE, STARTERS, entries, submission
from shared.browser import PYODIDE, open_work, wait_until_idle
from shared.default_lab import PARTS, course_with, example_test, load_work, work_of
from support import (
    FULL_MARKS,
    changed,
    mark,
    module_files,
    results_in,
    score_does,
    slow_leak,
    work_zip,
    written,
)
from web.pages import downloaded, finished, press, saved, visit, write

pytestmark = pytest.mark.slow


def test_a_students_whole_route(page, cardlab, tmp_path):
    visit(page, "card")
    guess = page.locator(".predict", has_text="def double")
    guess.get_by_label("Your guess").fill("8\nNone")
    expect(guess.get_by_text("is printed inside")).to_be_hidden()
    guess.get_by_role("button").click()
    expect(guess).to_contain_text("Just as you said")
    expect(guess.get_by_text("is printed inside")).to_be_visible()
    press(page.locator(".warm-up", has_text="whole_hours"), "Check this warm-up")
    expect(page.locator(".warm-up .marked")).to_have_text("return minutes / 60")

    visit(page, "stack")
    slip = changed("stack", "self._top = self._top.below", "print('<b>x'); top = self._top.below")
    write(page, slip["stack"])
    output = finished(page, "Check")
    expect(output).to_contain_text("pop() returned 'b'; it should be 'a'")
    expect(output.locator("pre").first).to_contain_text("<b>x")
    page.get_by_text("Hint 1 of").click()
    expect(page.get_by_text("Draw the chain after")).to_be_visible()
    page.get_by_text("Step by step").click()
    output.get_by_label("Step", exact=True).press("End")
    expect(output.locator(".chain .node")).to_have_text(["'b'", "'a'"])
    write(page, changed("stack", "self._size += 1", "self._size += 2")["stack"])
    finished(page, "Check")
    expect(page.locator("#editor .marked")).to_have_text("self._size += 2")
    two = changed("stack", "self._size += 1", "size = self._size + 1")["stack"]
    write(page, two.replace("self._size -= 1", "self._size == 1", 1))
    expect(finished(page, "Check").locator(".faults li")).to_contain_text("only compares")
    expect(page.locator("#editor .cm-line:has(.fault)")).to_have_text(
        ["size = self._size + 1", "self._size == 1"]
    )

    write(
        page,
        changed("stack", "            node = node.below\n        # END", "        # END")[
            "stack"
        ].replace("yield node.item", "yield from ()"),
    )
    expect(finished(page, "Check")).to_contain_text("did not finish in time")
    write(page, REFERENCE["stack"] + "\nif __name__ == '__main__':\n    print(len(Stack()))\n")
    expect(finished(page, "Run")).to_have_text("0")
    expect(finished(page, "Check")).to_contain_text("You can now write tests")
    expect(page.locator("#total")).to_have_text(f"14/{FULL_MARKS}")

    page.reload()
    expect(page.locator("#total")).to_have_text(f"14/{FULL_MARKS}")
    open_work(page, "rest.zip", work_zip({"stack": ""} | changed("game", "<= DEALER", "< DEALER")))
    finished(page, "Check all")
    shown = page.locator("#total").inner_text()
    visit(page, "play")
    press(page, "Deal")
    expect(
        page.get_by_alt_text(re.compile("House: .face down., .* You: .*,", re.S))
    ).to_be_visible()
    press(page, "Stand")
    expect(page.get_by_alt_text(re.compile("win|tie"))).to_be_visible()
    visit(page, "experiment")
    for start in page.get_by_role("button", name=re.compile("^Run (show|plot|compare)")).all():
        start.click()
        wait_until_idle(page)
    expect(page.locator("#lesson .box img")).to_have_count(7)
    page.get_by_label("Question 2").fill("1. Pick one.\n2. <i>Repeat</i>.")

    (tmp_path / "class").mkdir()
    work = load_work(downloaded(page, tmp_path / "class/ada.zip"))
    assert work.modules["stack"].endswith("print(len(Stack()))\n")
    assert [each.question for each in work.experiment if each.outputs] == [1, 1, 2, 2, 4, 4, 4]
    written(tmp_path, {"course.toml": "[marks]\nslip_credit = 0"})
    cardlab("grade", "class", "--out", "out")
    result = results_in(tmp_path / "out")["ada"]
    assert f"{result['score']}/{result['max_score']}" == shown != f"{FULL_MARKS}/{FULL_MARKS}"
    assert (result["answers"], result["attention"]) == (
        {"2": "1. Pick one.\n2. <i>Repeat</i>."},
        [],
    )

    # On another computer, the zip brings everything back.
    page.evaluate("localStorage.clear()")
    page.reload()
    open_work(page, "submission.zip", (tmp_path / "class/ada.zip").read_bytes())
    again = downloaded(page, tmp_path / "again.zip")
    assert again.read_bytes() == (tmp_path / "class/ada.zip").read_bytes()


def test_the_download_is_what_submit_makes(page, cardlab, tmp_path):
    files = module_files(
        {"card": f"from blackjack import extra\n{REFERENCE['card']}", "extra": "X = 1"}
    )
    files["my_tests/test_stack.py"] = example_test("stack") + "def test_more(): assert Stack()\n"
    cardlab("submit", written(tmp_path / "kit", files))
    made = (tmp_path / "kit/submission.zip").read_bytes()
    open_work(page, "submission.zip", made)
    with zipfile.ZipFile(downloaded(page, tmp_path / "got.zip")) as got:
        assert {name: got.read(name) for name in got.namelist() if name != RECORD} == {
            name: (tmp_path / "kit" / name).read_bytes() for name in files
        }


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.thorough)])
def test_correct_entries_score_everything(page, step):
    """Each also frees a chain of 5,000 nodes, which later versions of Pyodide cannot do."""
    for entry in entries("correct")[::step]:
        modules = submission(entry["modules"], STARTERS).modules
        open_work(page, "work.zip", zipped({f"{n}.py": t.encode() for n, t in modules.items()}))
        finished(page, "Check all")
        assert page.locator("#total").inner_text() == f"{FULL_MARKS}/{FULL_MARKS}", entry["name"]


def test_wrong_entries_get_the_same_result_as_natively(page):
    for part in PARTS:
        of_part = [entry for entry in entries("wrong") if [*entry["modules"]] == [part]]
        for entry in of_part[len(of_part) // 3 :][:1]:
            work = submission(entry["modules"])
            open_work(
                page, "w.zip", zipped({f"{n}.py": t.encode() for n, t in work.modules.items()})
            )
            output, native = finished(page, "Check all"), mark(work, course_with())
            rows = [
                f"{STATUS_WORDS[check['status']]} {check['title']}" for check in checks_of(native)
            ]
            assert output.locator("details > ul > li").all_text_contents() == rows, entry["name"]
            assert page.locator("#total").inner_text() == f"{native['score']}/{FULL_MARKS}"
            first = first_to_fix(native)[1]
            assert heading(part, first) in output.text_content()
            where = first["where_text"].replace("`", "")  # The page sets such words as code.
            assert output.locator(".where").text_content() == where, entry["name"]


def test_runaway_code_is_stopped_and_no_work_is_lost(page):
    deep = "import sys\nsys.setrecursionlimit(10**8)\ndef f(): list(map(lambda _: f(), [1]))\nf()"
    for code, said in (
        ("while True: pass", "did not finish in time, so it was stopped at line 1"),
        ("while True:\n try:\n  while True: pass\n except BaseException: pass", "did not finish"),
        ("while True: print('x' * 99)", "only the end is shown"),
        ("kept = []\nwhile True: kept.append([0] * 99999)", "more memory"),
        ("def f(): f()\nf()", "RecursionError"),
        (deep, "crashed|Recursion"),
        ("input()", r"input\(\) cannot be used"),
        ("print(list(range(5000)))", "4998, 4999"),
        ("import itertools\nany(itertools.repeat(0))", "did not finish"),
        ("print(6 * 7)", "^42"),
    ):
        write(page, code)
        press(page, "Run")
        expect(page.locator("#output")).to_contain_text(re.compile(said), timeout=60_000)
        assert saved(page, "try_it.py") == code


@pytest.mark.parametrize(
    "slip",
    [
        pytest.param(
            changed("stack", "return self._size", "return len(self)"), marks=pytest.mark.thorough
        ),
        changed("deck", "return len(self)", "return self.num_of_cards"),
    ],
)
def test_recursion_that_fills_the_browsers_stack_gets_the_usual_feedback(page, slip):
    open_work(page, "work.zip", work_zip(slip))
    expect(finished(page, "Check all")).to_contain_text("calls itself too many times")
    native = mark(work_of("x", REFERENCE | slip), course_with())
    expect(page.locator("#total")).to_have_text(f"{native['score']}/{FULL_MARKS}")


def test_a_result_never_takes_the_editor_or_outlives_its_code(page):
    open_work(page, "work.zip", work_zip(changed("scoring", "+= 10 if", "+= 11 if")))
    visit(page, "game")
    page.get_by_label("File", exact=True).select_option(label="game.py")
    page.evaluate("""() => {
        document.getElementById("check-all").click();
        document.querySelector("#editor .cm-content").focus();
        document.execCommand("insertText", false, "# Typing\\n");
    }""")
    wait_until_idle(page)
    expect(page.locator("#output")).to_contain_text("Look at scoring.py")
    expect(page.get_by_label("File", exact=True)).to_have_value("blackjack/game.py")
    expect(page.locator("#output .stale")).to_be_visible()
    expect(page.locator("nav a[href='#game']")).to_contain_text("out of date")

    finished(page, "Check all")
    expect(page.locator("#editor .marked")).to_contain_text("+= 11")
    expect(page.locator("#output .stale, #changed").filter(visible=True)).to_have_count(0)
    write(page, "# One\n" * 40)
    page.get_by_text("Step by step").click()
    page.locator("#output").get_by_label("Step", exact=True).press("End")
    expect(page.locator("#editor .marked")).to_have_count(0)
    expect(page.locator("#changed")).to_be_visible()


def test_an_answer_may_speak_of_another_and_old_results_are_named(page, tmp_path):
    open_work(page, "work.zip", work_zip())
    visit(page, "experiment")
    page.get_by_role("button", name="Run show_shuffles").first.click()
    wait_until_idle(page)
    page.get_by_label("Question 3").fill("As I said in\nQuestion 1: it repeats.")
    open_work(page, "card.py", f"{REFERENCE['card']}# New\n".encode())
    expect(page.locator("#lesson .stale")).to_be_visible()
    work = load_work(downloaded(page, tmp_path / "ada.zip"))
    assert work.answers == {3: "As I said in\nQuestion 1: it repeats."}


def test_a_tried_edit_cannot_spoil_the_checks_own_tables(page):
    entry = next(e for e in entries("wrong") if e["name"] == "stack-falsy-items-are-empty")
    open_work(page, "work.zip", work_zip({"stack": submission(entry["modules"]).modules["stack"]}))
    expect(finished(page, "Check all")).to_contain_text("Look at stack.py")


def test_stop_works_at_once_and_a_hang_on_import_is_left_out(page):
    write(page, "import itertools\nany(itertools.repeat(0))")
    press(page, "Run")
    press(page, "Stop")
    expect(page.locator("#output")).to_have_text("Stopped. Your work is safe.", timeout=2000)
    open_work(page, "card.py", f"{REFERENCE['card']}\nwhile True: pass\n".encode())
    expect(finished(page, "Check all")).to_contain_text("so it was left out")
    expect(page.locator("#total")).to_have_text(f"10/{FULL_MARKS}")


def test_opening_asks_first_and_refuses_what_is_no_work(page):
    visit(page, "card")
    write(page, "class Card: mine = 1")
    for name, data, said in (
        ("card.py", REFERENCE["card"].encode(), "You have other work here in: card.py"),
        ("essay.pdf", b"%PDF", "No work was found in essay.pdf"),
        ("broken.zip", b"PK\x03\x04 no more", "No work was found in broken.zip"),
        ("huge.zip", bytes(21_000_000), "over 20 MB"),
    ):
        page.set_input_files("#open", {"name": name, "mimeType": "", "buffer": data})
        expect(page.get_by_role("dialog")).to_contain_text(said)
        page.keyboard.press("Escape")
        expect(page.locator("#open")).to_have_value("")
        assert saved(page, "blackjack/card.py") == "class Card: mine = 1"
    open_work(page, "Card (1).py", REFERENCE["card"].encode())
    page.get_by_label("File", exact=True).select_option(label="card.py.1.bak")
    expect(page.locator("#editor .cm-content")).to_have_text("class Card: mine = 1")


def test_a_new_file_is_ready_for_the_very_next_key(page):
    visit(page, "card")
    press(page, "New file")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("option[value$='helpers.py']")).to_have_count(0)
    press(page, "New file")
    # Promises settle before the browser handles another key.
    ready = page.get_by_role("button", name="Create").evaluate(
        """async create => {
            create.click();
            for (let turn = 0; turn < 10; turn++) await null;
            const typing = document.activeElement.matches("#editor .cm-content");
            return [typing, document.querySelector("option[value$='helpers.py']")?.selected];
        }"""
    )
    assert ready == [True, True]


def test_an_added_file_can_be_tried_and_removed_and_its_text_is_kept(page):
    visit(page, "card")
    press(page, "New file")
    page.get_by_label("Name").fill("helpres")
    press(page, "Create")
    write(page, "mine = 1")
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("File", exact=True).select_option(label="helpres.py")
    files = page.get_by_label("File", exact=True)
    files.select_option(label="try_it.py")
    write(page, "from blackjack import helpres\nprint(helpres.mine + 41)")
    expect(finished(page, "Run")).to_contain_text("42")

    files.select_option(label="helpres.py")
    press(page, "Remove file")
    press(page, "Cancel")
    assert saved(page, "blackjack/helpres.py") == "mine = 1"
    press(page, "Remove file")
    press(page, "Remove")
    for tab in (page, other):
        expect(tab.get_by_label("File", exact=True)).to_have_value("blackjack/card.py")
        expect(tab.locator("option[value$='helpres.py']")).to_have_count(0)
        expect(tab.get_by_role("button", name="Start again")).to_be_enabled()
    assert saved(page, "blackjack/helpres.py") is None
    assert saved(page, "backups/helpres.py.1.bak") == "mine = 1"
    files.select_option(label="try_it.py")
    expect(finished(page, "Run")).to_contain_text("ImportError")

    files.select_option(label="helpres.py.1.bak")
    press(page, "Remove file")
    expect(page.get_by_role("dialog")).to_contain_text("cannot get this earlier version back")
    press(page, "Remove")
    expect(files).not_to_contain_text("helpres")
    assert saved(page, "backups/helpres.py.1.bak") is None


def test_download_keeps_an_unused_helper_apart(page):
    card = f"from blackjack import used\n{REFERENCE['card']}"
    open_work(
        page,
        "work.zip",
        zipped({"card.py": card.encode(), "used.py": b"x = 1", "spare.py": b"y = 1"}),
    )
    with page.expect_download() as download:
        press(page, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == [
            "blackjack/card.py",
            "blackjack/used.py",
            RECORD,
            "not-marked/blackjack/spare.py",
        ]


def test_tabs_and_courses_keep_out_of_each_others_work(host, context):
    first, second, other = pages = [context.new_page() for _ in range(3)]
    for page, path in zip(
        pages, ("whole/web/", "whole/web/index.html", "other term/lab/"), strict=True
    ):
        page.goto(f"{host[1]}/{path}#card")
    write(first, "one = 1")
    expect(second.locator("#editor .cm-content")).to_have_text("one = 1")
    visit(second, "deck")
    write(second, "two = 2")
    write(other, "three = 3")
    assert [saved(first, f"blackjack/{p}.py") for p in ("card", "deck")] == ["one = 1", "two = 2"]
    # A tab that has not heard of a change, as when it was asleep.
    first.evaluate("localStorage['cardlab:/whole/web/:blackjack/card.py'] = 'unheard = 1'")
    write(first, "one = 11")
    expect(first.get_by_role("alert")).to_contain_text("Its version is kept as card.py.1.bak")
    assert saved(first, "backups/card.py.1.bak") == "unheard = 1"


def test_work_survives_a_crash_and_a_new_release(host, context, request):
    folder = shutil.copytree(host[0] / "whole/web", host[0] / request.node.name)
    page = context.new_page()
    page.goto(f"{host[1]}/{folder.name}/#card")
    write(page, "mine = 1")
    page.close(run_before_unload=False)
    shutil.copytree(host[0] / "java/web", folder, dirs_exist_ok=True)
    context.route(f"{PYODIDE_CDN}*", lambda route: route.abort())
    page = context.new_page()
    page.goto(f"{host[1]}/{folder.name}/?again#card")
    expect(page).to_have_title("Twenty-one")
    expect(page.locator("#editor .cm-content")).to_have_text("mine = 1")
    expect(page.get_by_role("alert")).to_contain_text("Python could not be loaded")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text() == "mine = 1"


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_storage_that_fails_is_reported_at_once(host, context, script):
    context.add_init_script(script)
    page = context.new_page()
    page.goto(f"{host[1]}/whole/web/#card")
    expect(page.get_by_role("alert")).to_contain_text("cannot save your work")
    write(page, REFERENCE["card"])
    finished(page, "Check")
    expect(page.locator("#total")).to_have_text(f"10/{FULL_MARKS}")


def test_by_default_pyodide_comes_from_its_cdn(host, context):
    def from_npm(route):
        path = PYODIDE / route.request.url.removeprefix(PYODIDE_CDN)
        route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

    context.route(f"{PYODIDE_CDN}*", from_npm)
    page = context.new_page()
    page.goto(f"{host[1]}/java/web/")
    open_work(page, "work.zip", work_zip())
    finished(page, "Check all")
    expect(page.locator("#total")).to_have_text("30/30")
    assert not (host[0] / "java/web/pyodide").exists()


def test_opened_as_a_file_it_says_what_to_do(host, context):
    page = context.new_page()
    page.goto((host[0] / "whole/web/index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("python -m http.server")
    expect(page.locator("h1")).to_be_visible()


def test_the_site_holds_nothing_of_staffs(host):
    with zipfile.ZipFile(host[0] / "whole/web/python.zip") as archive:
        assert [n for n in archive.namelist() if re.search("staff|solutions", n)] == []


def test_a_wrong_pyodide_is_refused(cardlab, tmp_path):
    assert "does not exist" in cardlab("release", "--out", "o", "--pyodide", "none", expect=2)
    written(tmp_path, {"p.tgz": "no", "p/package.json": json.dumps({"version": "0.29.5"})})
    assert "not a whole tarball" in cardlab("release", "--out", "o", "--pyodide", "p.tgz", expect=2)
    assert "has no pyodide.js" in cardlab("release", "--out", "o", "--pyodide", "p", expect=2)
    written(tmp_path / "p", dict.fromkeys(PYODIDE_FILES, ""))
    assert "Pyodide 0.29.5" in cardlab("release", "--out", "o", "--pyodide", "p", expect=2)
    assert not (tmp_path / "o").exists()


def test_check_says_that_memory_ran_out_as_it_does_natively(page):
    leak = score_does(slow_leak("monotonic", 0.003))
    open_work(page, "work.zip", work_zip(leak))
    press(page, "Check all")
    expect(page.locator("#output h2")).to_contain_text("in scoring", timeout=120_000)
    expect(page.locator("#output")).to_contain_text("more memory")


def test_the_notice_to_press_check_all_goes_once_it_is_pressed(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    open_work(page, "work.zip", work_zip())
    expect(page.locator("#alerts")).to_contain_text("Press Check all")
    finished(page, "Check all")
    expect(page.locator("#alerts")).to_be_empty()
