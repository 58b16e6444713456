"""No saved decision is lost, whatever happens to the graded folder's files."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from corpus import REFERENCE
from markers import COURSE, Marker, exported, held
from support import results_in, written

LEDGER, COPY = "marking.sqlite", ".marking-copy.sqlite"


def delete_rows(path, older):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM actions WHERE kind = 'adjustment'")


DAMAGE = {
    "lost": lambda path, older: path.unlink(),
    "emptied": lambda path, older: path.write_bytes(b""),
    "older": lambda path, older: path.write_bytes(older),
    "garbled": lambda path, older: path.write_text("no database" * 99),
    "cut short": lambda path, older: path.write_bytes(path.read_bytes()[:5000]),
    "rows deleted": delete_rows,
}


@pytest.fixture
def older(cardlab, out):
    """The ledger from before Bo's mark of 3 was given."""
    before, marker = (out / LEDGER).read_bytes(), Marker(out)
    marker.adjust("bo", 3)
    marker.give("bo", points=0)
    assert exported(cardlab)[0]["bo"] == "3"
    return before


@pytest.mark.parametrize("damage", DAMAGE)
def test_either_file_is_restored_from_the_other(cardlab, out, older, damage):
    for name in (LEDGER, COPY, LEDGER):
        DAMAGE[damage](out / name, older)
        marks, said = exported(cardlab)
        assert (marks["bo"], "was restored" in said) == ("3", name == LEDGER)


@pytest.mark.parametrize("damage", [name for name in DAMAGE if name != "rows deleted"])
def test_with_both_gone_every_command_stops(cardlab, out, older, damage):
    for name in (LEDGER, COPY):
        DAMAGE[damage](out / name, older)
    grades = (out / "grades.csv").read_bytes()
    for command in (
        ("export", "out", "--gradebook", "book.csv"),
        ("grade", "class", "--out", "out"),
        ("mark", "out"),
    ):
        assert LEDGER in cardlab(*command, expect=2)
    assert (out / "grades.csv").read_bytes() == grades


@pytest.mark.parametrize("damage", ["lost", "older", "garbled"])
def test_a_page_that_is_open_restores_even_both(cardlab, out, older, damage):
    marker = Marker(out)
    for name in (LEDGER, COPY):
        DAMAGE[damage](out / name, older)
    marker.give("bo", points=1)
    assert exported(cardlab)[0]["bo"] == "4"


def test_a_newer_ledger_is_left_alone(cardlab, out):
    with closing(sqlite3.connect(out / LEDGER)) as database:
        database.execute("PRAGMA user_version = 3")
    assert "newer cardlab" in cardlab("export", "out", "--gradebook", "book.csv", expect=2)


@pytest.mark.parametrize("content", [None, b"", b'{"format": 1, "submi', b"[]"])
def test_results_json_is_only_output(cardlab, out, older, content):
    before = results_in(out)
    (out / "results.json").unlink()
    if content is not None:
        (out / "results.json").write_bytes(content)
    assert exported(cardlab)[0]["bo"] == "3"
    assert results_in(out) == before


def test_lost_results_and_hand_ins_are_made_again(cardlab, out, older):
    for path in out.glob("hand-ins/bo/*.json"):
        path.write_text("{")
    assert "cardlab grade DOWNLOAD --out out" in cardlab(
        "export", "out", "--gradebook", "book.csv", expect=2
    )
    cardlab("grade", "--out", "out")
    assert exported(cardlab)[0]["bo"] == "3"
    shutil.rmtree(out / "hand-ins/ada")
    cardlab("grade", "--out", "out", expect=3)
    assert held()["ada"] == ["grader-failed"]
    assert exported(cardlab, "--provisional")[0]["ada"] == ""
    cardlab("grade", "class", "--out", "out")
    assert results_in(out)["ada"]["score"] == 10


def test_a_locked_grades_csv_loses_no_list_of_changes(cardlab, out, tmp_path, monkeypatch):
    def as_on_windows(source, target, replace=os.replace):
        if str(target).endswith("grades.csv"):
            raise PermissionError(13, "Access is denied", str(source), 5, str(target))
        replace(source, target)

    written(tmp_path, {"class/bo/card.py": REFERENCE["card"], "course.toml": COURSE})
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        said = cardlab("grade", "class", "--out", "out", expect=2)
    assert "open in Excel" in said and "-> 10: the hand-in changed" in said
    said = cardlab("grade", "class", "--out", "out")
    assert "-> 10: the hand-in changed" in said and "had been edited" not in said
    assert "No mark changed" in cardlab("grade", "class", "--out", "out")
