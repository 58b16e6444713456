"""The student's commands, and what every command does with bad input."""

import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from corpus import REFERENCE, STARTERS
from support import ROOT, changed, module_files, notebook_files, run, work_zip, written

SATTOLO = changed("twentyone", "randrange(i + 1)", "randrange(i)")


def test_check_shows_progress_then_the_first_thing_to_fix(cardlab, tmp_path):
    written(tmp_path, module_files(SATTOLO | {"game": STARTERS["game"]}))
    printed = cardlab("check", expect=1)
    assert "card             [##########]   10/10   done" in printed
    assert "twentyone        [#####.....]  4.5/8    2 checks to fix" in printed
    assert "game             [..........]    0/18   to do" in printed
    assert "First thing to fix, in twentyone" in printed
    assert "no card ever stays where it is" in printed
    assert "rotections" not in printed
    assert "\x1b" not in printed


def test_check_as_json_for_one_part_of_a_zip(cardlab, tmp_path):
    written(tmp_path, {"quill.zip": work_zip()})
    result = json.loads(cardlab("check", "quill.zip", "--part", "stack", "--json"))
    assert (result["student"], result["score"], result["max_score"]) == ("quill", 14, 14)


def test_check_at_the_repositorys_root_takes_assignments(cardlab, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert json.loads(cardlab("check", "--json", expect=1))["student"] == "assignments"


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_needs_a_terminal_and_no_objection(cardlab, monkeypatch, no_color, is_coloured):
    for name, value in {"NO_COLOR": no_color, "TERM": "xterm", "WT_SESSION": "1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    assert ("\x1b[" in cardlab("check", ROOT / "assignments", expect=1)) == is_coloured


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("check nowhere", "nowhere does not exist"),
        ("check empty", "holds none of the assignment"),
        ("check work --part scorring", "Did you mean scoring?"),
        ("check work --course none.toml", "Cannot read none.toml"),
        ("hint stak", "Did you mean stack?"),
        ("grade nowhere --out o", "nowhere does not exist"),
        ("grade empty --out o", "holds no hand-ins"),
        ("grade text.txt --out o", "neither a folder nor a readable zip"),
        ("grade . --out o", "must lie outside"),
        ("grade class --out text.txt", "is a file"),
        ("grade class --out o --jobs 0", "not a whole number above 0"),
        ("export empty --gradebook text.txt", "holds no graded class"),
        ("export empty", "Say where the marks go"),
        ("simulate work --deck text.txt", "text.txt, line 2: 'H1' is not a card"),
        ("simulate work --deck none.txt", "none.txt: No such file"),
        ("simulate work --packs 97", "1 to 5,000 cards"),
        ("simulate work --plot a.doc", "saves .png"),
        ("submit work --out text.txt", "was not made by submit"),
        ("dance", "invalid choice"),
    ],
)
def test_bad_input_gets_one_clear_line(cardlab, tmp_path, arguments, said):
    written(tmp_path / "empty", {})
    written(tmp_path, module_files(prefix="work/") | {"text.txt": "HK\nH1", "class/a.zip": b""})
    (line,) = cardlab(*arguments.split(), expect=2).splitlines()
    assert said in line


def test_hints_come_one_at_a_time_for_the_first_open_part(cardlab, tmp_path):
    written(tmp_path, module_files(SATTOLO))
    assert [cardlab("hint").count("for shuffle_deck:") for _ in range(5)] == [1, 2, 3, 4, 4]
    assert cardlab("hint", "game").startswith("Every check of game passes.")


def test_watch_checks_again_after_a_save(tmp_path):
    written(tmp_path, module_files(STARTERS))
    command = [sys.executable, "-m", "autograder", "check", "--watch", "--part", "card"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            rows = (line for line in watcher.stdout if line.startswith("card "))
            assert " 0/10" in next(rows)
            (tmp_path / "new").write_text(REFERENCE["card"])
            (tmp_path / "new").replace(tmp_path / "blackjack/card.py")
            assert "10/10" in next(rows)
        finally:
            watcher.kill()


def test_play_runs_the_students_own_code(cardlab, tmp_path, monkeypatch):
    written(tmp_path, module_files(changed("scoring", "total = 0", "total = 100")))
    monkeypatch.setattr(sys, "stdin", io.StringIO("what\nh\ny\nq\n"))
    printed = cardlab("play", "--seed", 3)
    first, second = printed.split("Game 4")
    tables = re.findall(r"House: (.*)  = (\d+)\n  You:   (.*)  = (\d+)", first)
    # The student's get_score adds 100, so one hit ends the game and turns the house's card up.
    assert [int(total) > 100 for table in tables for total in table[1::2]] == [True] * 4
    assert ["(face down)" in house for house, *_ in tables] == [True, False]
    assert [len(yours.split(", ")) for _, _, yours, _ in tables] == [2, 3]
    assert ("The house wins." in first, "The house wins." in second) == (True, False)


def test_play_says_what_is_left_to_do(cardlab, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
    written(tmp_path, module_files({"scoring": STARTERS["scoring"]}))
    assert "first write scoring." in cardlab("play")


def test_submit_keeps_what_is_not_marked_apart(cardlab, tmp_path):
    card = "from . import tools\n" + REFERENCE["card"]
    files = module_files(STARTERS | {"card": card, "tools": "X = 1", "notation": "given"})
    files |= notebook_files({"stack": REFERENCE["stack"]})
    written(tmp_path, files | {"answers.md": "## 2\nMine", "diary.txt": "x", "scratch.py": "x"})
    cardlab("submit")
    printed = cardlab("submit")
    expected = ["answers.md", "blackjack/card.py", "blackjack/tools.py", "lab.ipynb"]
    expected += ["not-marked/blackjack/notation.py", "not-marked/scratch.py"]
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert archive.namelist() == sorted([*expected, "cardlab-release.json"])
    assert all(name in printed for name in expected[:4])
    assert "No written answer yet for: 1, 3, 4." in printed
    assert json.loads(cardlab("check", "submission.zip", "--json", expect=1))["score"] == 24


def test_submit_grades_its_zip_and_warns(cardlab, tmp_path):
    files = module_files(STARTERS | {"card": REFERENCE["card"], "stack": "class Stack(:"})
    files |= notebook_files(changed("card", "return self._rank", "return 1"), {3: "It differs."})
    printed = cardlab("submit", written(tmp_path, files))
    assert "card             [##########]   10/10   done" in printed
    assert "Answer 3, 2 words: It differs." in printed
    assert "Warning: stack has a syntax error" in printed
    assert "Warning: card: blackjack/card.py was graded, and differs from lab.ipynb" in printed


def test_check_says_when_the_zip_is_out_of_date(cardlab, tmp_path, small_course):
    cardlab("submit", written(tmp_path, module_files(SATTOLO)))
    assert "submission.zip" not in cardlab("check", expect=1)
    written(tmp_path, module_files() | {"answers.md": "## 1\nNew"})
    printed = cardlab("check")
    assert "submission.zip has an older version of twentyone, the written answers" in printed
    assert "All checks pass. But read the notes above." in printed


def test_the_version_is_the_newest_in_the_changelog():
    newest = re.search(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1]
    assert run("autograder", "--version").stdout == f"cardlab {newest}\n"
