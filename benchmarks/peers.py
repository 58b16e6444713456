"""What cardlab is timed against: pytest and nbgrader, with 15 checks."""

import json
import re
import textwrap
from pathlib import Path

from autograder.staff.release.kit import write_files
from autograder.staff.release.notebooks import new_cell, new_notebook, notebook_bytes
from tests.shared.default_lab import LAB, course_with, our_module
from tests.shared.submissions import correct_modules, write_student

# `grade` as it is, but with nothing to compare.
_WITHOUT_SIMILARITY = """
import sys
from autograder.cli import main
from autograder.staff.grade import batch, one_student
from autograder.staff.commands import grade
one_student.pieces_of = batch.handed_out = batch.reference_pieces = lambda *_: ()
grade.likenesses = lambda pieces, *_: {student: [] for student in pieces}
if __name__ == "__main__":
    sys.exit(main())
"""
_THREE = "s = Stack()\nfor n in (1, 2, 3): s.push(n)\n"
SIMPLE_CHECKS = (
    "c = Card(5, 1)\nassert (c.get_rank(), c.get_suit()) == (5, 1)",
    "c = Card(99, 9)\nassert (c.get_rank(), c.get_suit()) == (1, 0)",
    "assert get_score([Card(13, 0), Card(5, 0)]) == 15",
    "assert get_score([Card(1, 0), Card(5, 0), Card(8, 0)]) == 14",
    "a = [Card(n, 0) for n in range(1, 14)]\nb = a[:]\nshuffle_deck(b, random.Random(1))\n"
    "assert a != b and set(a) == set(b)",
    _THREE + "assert (s.pop(), s.peek(), len(s)) == (3, 2, 2)",
    _THREE + "assert s.delete_at(2) == 2 and list(s) == [3, 1]",
    "d = Deck()\nd.push(Card(9, 0))\nassert (d.num_of_cards, d.total()) == (1, 9)",
    "d = read_deck()\nd.combine(read_deck())\nassert len(d) == 104",
    "assert read_deck().peek().get_rank() == 1",
    _THREE + "s.push(4)\nsimple_shuffle(s)\nassert list(s) == [2, 4, 1, 3]",
    "d = read_deck()\nfisher_yates_shuffle(d, random.Random(1))\nassert len(d) == 52",
    "assert decide_winner(20, 18) is Outcome.PLAYER",
    "assert decide_winner(22, 22) is Outcome.DEALER",
    "g = Game(read_deck(), random.Random(1), 3, quiet=True)\ng.play()\n"
    "assert g.player_wins + g.dealer_wins + g.ties == 3",
)


def write_pytest_student(folder: Path, number: int) -> Path:
    imports = [f"from blackjack.{module} import {name}" for name, module in LAB.homes.items()]
    tests = [
        f"def test_{index}():\n{textwrap.indent(check, '    ')}"
        for index, check in enumerate(SIMPLE_CHECKS)
    ]
    write_student(folder, correct_modules(number) | course_with().given_modules())
    text = "\n".join(["import random", *imports, *tests])
    write_files(folder, {"test_simple.py": text.encode(), "cards.txt": LAB.data["cards.txt"]})
    return folder


def write_nbgrader_source(root: Path) -> None:
    cells = [new_cell("code", "import random\nfrom notation import card_entries, parse_card")]
    for part in correct_modules(0):
        cells.append(new_cell("code", "# The student's code.", part, solution=True))
    cells += [new_cell("code", c, f"test_{n}", points=1) for n, c in enumerate(SIMPLE_CHECKS)]
    files = {
        "lab.ipynb": notebook_bytes(new_notebook(cells)),
        "notation.py": our_module("notation").encode(),
        "cards.txt": LAB.data["cards.txt"],
    }
    write_files(root / "source" / "lab", files)
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "benchmark"\n')


def write_nbgrader_student(root: Path, number: int) -> None:
    """Fill in the released notebook, so that its checksums hold."""
    notebook, modules = (
        json.loads((root / "release/lab/lab.ipynb").read_bytes()),
        correct_modules(number),
    )
    for cell in notebook["cells"]:
        if cell["id"] in modules:
            cell["source"] = re.sub(r"from blackjack.*\n", "", modules[cell["id"]])
    write_files(root / f"submitted/student{number}/lab", {"lab.ipynb": notebook_bytes(notebook)})


def write_without_similarity(folder: Path) -> str:
    """Returns the module to run in that folder, in place of `autograder`."""
    write_files(folder, {"plain.py": _WITHOUT_SIMILARITY.encode()})
    return "plain"
