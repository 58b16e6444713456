"""Correct work keeps its marks, whatever else is in the hand-in; or else staff are told."""

import sys

import pytest

from autograder.assignment.course import Limits
from corpus import REFERENCE
from shared.default_lab import course_with
from support import changed, failures, graded, graded_folder, module_files, score_does, scores

PARTS = ["scoring", "stack"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "mess",
    [
        "import builtins\nbuiltins.IndexError = KeyError",
        "import os\nos.hoard = [bytes(10**6) for _ in range(240)]",
        "import sys\nsys.setrecursionlimit(60)",
        "items = []\nwhile True: items.append(bytes(10**4))",
        "while True: pass",
    ],
)
def test_what_one_part_does_to_its_worker_costs_no_other_part(mess):
    hungry = changed(
        "stack", "        self._size = 0\n", "        self._size = len(bytes(3 * 10**7)) * 0\n"
    )
    assert scores(graded(score_does(mess) | hungry, course_with(), PARTS))["stack"] == 14


@pytest.mark.slow
def test_neither_a_hang_nor_the_time_it_takes_counts_against_another_part():
    slow = "        if self._size == 4999: sum(range(2 * 10**7))\n        self._size += 1\n"
    changes = changed("stack", "        self._size += 1\n", slow)
    changes |= changed("scoring", "    total = 0\n", "    sum(iter(int, 1))\n")
    result = graded(
        changes, course_with(limits=Limits(cpu_seconds=1, submission_seconds=1.5)), PARTS
    )
    assert scores(result) == {"scoring": 0, "stack": 14}
    assert result["attention"] == ["scoring used up its time, so some of its checks were not run"]


def test_a_module_that_nothing_imports_costs_nothing():
    drafts = dict.fromkeys(
        ("hand", "total", "old"), REFERENCE["scoring"].replace("TARGET_SCORE:", "21:")
    )
    assert graded(drafts, parts=["scoring"])["score"] == 12


def test_an_extended_show_table_is_run():
    game = REFERENCE["game"].replace("show_table(self) -> None:", "show_table(self, title=''):")
    game = game.replace("        if self.quiet:\n            return\n", "        return title\n")
    game = game.replace(
        "        self.show_table()\n", "        assert self.show_table(title='x')\n"
    )
    assert failures(graded({"game": game}, parts=["game"])) == {}


def test_annotations_are_not_evaluated():
    assert failures(graded(changed("deck", '"Deck"', "Deck"), parts=["deck"])) == {}


@pytest.mark.parametrize(
    ("place", "path"),
    [
        ("blackjack/ten.csv", "Path(__file__).with_name('ten.csv')"),
        ("ten.csv", "Path('ten.csv')"),
        ("data/ten.csv", "Path(__file__).parent.parent / 'data' / 'ten.csv'"),
    ],
)
def test_a_module_may_read_its_own_data_file(cardlab, tmp_path, place, path):
    scoring = REFERENCE["scoring"].replace("+= 10 if", "+= TEN if")
    scoring += f"from pathlib import Path\nTEN = int(({path}).read_text())\n"
    files = module_files({"scoring": scoring}) | {place: "10"}
    result = graded_folder(cardlab, tmp_path, files, ["card", "scoring"])
    assert (result["score"], result["attention"]) == (22, [])
    assert "22/22" in cardlab("submit", "class/ada")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("    total = 0\n", "    import pandas\n", "No module named 'pandas'"),
        ("TARGET_SCORE = 21", "import numpy\nTARGET_SCORE = numpy.int64(21)", "numpy"),
        ("    total = 0\n", "    import itertools\n    itertools.newer_still\n", "newer version"),
        ("    total = 0\n", "    open('values.json')\n", "values.json"),
        ("def get_score", "def hand_value", "another interface: it has no get_score"),
        pytest.param(
            "TARGET_SCORE = 21",
            "type Hand = list",
            "may need Python 3.12",
            marks=pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it"),
        ),
    ],
)
def test_a_loss_that_may_not_be_the_students_fault_is_flagged(old, new, said):
    (flag,) = graded(changed("scoring", old, new), parts=["scoring"])["attention"]
    assert said in flag


@pytest.mark.parametrize("new", ["    total = (0\n", "    totl = 0\n"])
def test_an_ordinary_slip_is_not(new):
    assert graded(changed("scoring", "    total = 0\n", new), parts=["scoring"])["attention"] == []
