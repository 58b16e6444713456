"""Folders that earlier releases graded open with the same totals. Their students are invented.

second_release/graded.zip is from c0e0854. It has typed marks, rubric items, an adjustment, settled
flags, a clash, a choice between the sheet and the page, Moodle's times, and a student who left.
"""

import shutil
from pathlib import Path

import pytest

from autograder.staff.folder.opening import open_graded
from corpus import REFERENCE
from markers import Marker, held, rows_in
from support import append, results_in, unzipped, written

HERE = Path(__file__).parent
KEPT = (
    "total", "score", "written", "override", "comment", "days_late", "late_penalty", "rubric",
    "answer_comments", "adjustments", "settled_flags",
)  # fmt: skip
EXPORT = ("export", "graded", "--gradebook", "book.csv")


@pytest.fixture
def old(cardlab, tmp_path):
    return results_in(unzipped(HERE / "second_release/graded.zip", tmp_path) / "graded")


def assert_same(old, new):
    for student, result in old.items():
        if "rubric" in result:  # A typed mark had an empty list of items.
            result["rubric"] = {n: items for n, items in result["rubric"].items() if items}
        kept = [key for key in KEPT if key in result]
        assert {key: new[student][key] for key in kept} == {key: result[key] for key in kept}


# The search now finds a repair that c0e0854 did not. These tests are about all that was stored.
@pytest.mark.usefixtures("no_search")
@pytest.mark.parametrize("release", ["first_release", "second_release"])
def test_the_page_and_a_regrade_give_the_same_totals(cardlab, tmp_path, release):
    folder = unzipped(HERE / release / "graded.zip", tmp_path) / "graded"
    old, sheet = results_in(folder), (folder / "marks.csv").read_bytes()
    marker = Marker(folder)
    assert marker.view(next(iter(old)), "flags")["files"]
    marker.ask("/publish", {})
    assert_same(old, results_in(folder))
    assert "No mark changed" in cardlab("grade", "class", "--out", "graded")
    assert_same(old, results_in(folder))
    assert (results_in(folder).keys(), (folder / "marks.csv").read_bytes()) == (old.keys(), sheet)


@pytest.mark.usefixtures("no_search")
def test_its_export_its_doubts_and_its_seed(cardlab, old, tmp_path):
    uploaded = rows_in("graded/upload/book.csv")
    for command in (EXPORT, ("grade", "class", "--out", "graded"), EXPORT):
        cardlab(*command)
        assert held("graded") == {"6": ["clash"], "7": ["changed-work"]}
    assert rows_in("graded/upload/book.csv") == uploaded
    assert open_graded(tmp_path / "graded").settings.course.seed == "cardlab"
    assert results_in(tmp_path / "graded")["2"]["line_comments"][0]["text"] == "A good start."


def test_a_repair_that_only_a_regrade_finds_is_reported_and_replaces_no_mark(
    cardlab, old, tmp_path
):
    printed = cardlab("grade", "class", "--out", "graded")
    assert "card 2.5 -> 6.25" in printed
    assert results_in(tmp_path / "graded")["2"]["total"] == old["2"]["total"]


def test_a_straggler_joins_it_but_new_settings_need_the_download(cardlab, old, tmp_path):
    written(tmp_path, {"late/Hal Zorn_8_assignsubmission_file/card.py": REFERENCE["card"]})
    cardlab("grade", "late", "--out", "graded")
    assert_same(old, now := results_in(tmp_path / "graded"))
    assert now["8"]["override"] == 6
    append(tmp_path / "course.toml", "[marks]\nwaived = ['card.getters']")
    assert "Name their download too" in cardlab("grade", "--out", "graded", expect=2)
    assert "card.getters is now waived" in cardlab("grade", "class", "--out", "graded")


def test_a_copy_that_another_marker_still_has_merges_without_clashes(cardlab, old, tmp_path):
    shutil.copytree(tmp_path / "graded", tmp_path / "copy")
    Marker("graded").give("5", "1.3")
    assert "0 actions" in cardlab("mark", "graded", "--merge", "copy")
    assert not (tmp_path / "copy/hand-ins").exists()


def test_its_lost_database_is_noticed(cardlab, old, tmp_path):
    (tmp_path / "graded/marking.sqlite").unlink()
    assert "lacks the marks that 1 was given" in cardlab(*EXPORT, expect=2)


@pytest.mark.usefixtures("no_search")
def test_its_damaged_results_are_rebuilt(cardlab, old, tmp_path):
    written(tmp_path, {"graded/results.json": "{"})
    assert "Run `grade` again" in cardlab(*EXPORT, expect=2)
    cardlab("grade", "class", "--out", "graded")
    cardlab(*EXPORT)
    assert_same(old, results_in(tmp_path / "graded"))
    assert held("graded") == {"6": ["clash"], "7": ["changed-work"]}


def test_its_own_download_undoes_neither_an_emailed_fix_nor_a_drop(cardlab, old, tmp_path):
    written(tmp_path, {"card.py": REFERENCE["card"]})
    cardlab("grade", "card.py", "--student", "2", "--drop", "3", "--out", "graded")
    cardlab("grade", "class", "--out", "graded")
    now = results_in(tmp_path / "graded")
    assert (now["2"]["sent_by_hand"], "3" in now) == (True, False)
