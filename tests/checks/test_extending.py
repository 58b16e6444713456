"""The guide to extending the checks works as written."""

import ast
import json
import re
import sys

import pytest

from autograder.assignment import catalogue
from autograder.assignment.parts import PARTS
from autograder.common.errors import GraderFault
from autograder.feedback.results import checks_of
from autograder.sandbox.probes import Probe
from corpus import REFERENCE
from guide import follow_guide
from support import ROOT, checkout_copy, failures, module_files, results_in, run, written


def test_the_worker_needs_only_the_standard_library():
    for path in (ROOT / "autograder/sandbox/worker").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            sent = {"pytest"} if path.name == "testing.py" else set()
            assert {n.partition(".")[0] for n in names} <= sys.stdlib_module_names | sent, path


def test_every_mistake_that_a_check_can_name_has_advice():
    checks = "".join(path.read_text("utf-8") for path in catalogue.CHECKS.rglob("*.py"))
    assert set(re.findall(r'"([a-z]+(?:-[a-z0-9]+)+)"', checks)) <= set(catalogue.mistakes())


def test_a_probe_may_not_use_outside_names():
    with pytest.raises(GraderFault, match="outside name ROOT"):
        _ = Probe(lambda lab: ROOT).code


@pytest.mark.slow
@pytest.mark.skipif("counting" in PARTS, reason="this checkout has followed the guide already")
def test_the_guides_examples(tmp_path):
    follow_guide(written(checkout_copy(tmp_path), {"tests/corpus/wrong/stack.toml": ""}))
    run("autograder", "build", cwd=tmp_path)
    copying = "import copy\n" + REFERENCE["stack"].replace("_Node(item,", "_Node(copy.copy(item),")
    written(tmp_path, module_files({"stack": copying}, "wrong/"))
    printed = run("autograder", "check", "wrong", "--json", cwd=tmp_path, expect=1).stdout
    failure = failures(json.loads(printed))["stack.keeps_the_very_item"]
    assert (failure["mistake"], failure["advice"][:4]) == ("stores-a-copy", "The ")
    hints = len(catalogue.hints("stack")) + 1
    assert f"Hint 1 of {hints}" in run("autograder", "hint", "stack", cwd=tmp_path).stdout

    # Releasing proves that the new part's starter scores 0, and its solution everything.
    assert "the solutions 104" in run("autograder", "release", "--out", "out", cwd=tmp_path).stdout
    kit = tmp_path / "out/student"
    cells = json.loads((kit / "lab.ipynb").read_bytes())["cells"]
    assert {"part_counting", "check_counting"} <= {cell["id"] for cell in cells}
    readme = (kit / "README.md").read_text()
    assert "| `counting` | `count_aces` | [" in readme and "(lessons/counting.md) | 4 |" in readme
    assert "raise NotImplementedError" in (kit / "blackjack/counting.py").read_text()


@pytest.mark.slow
def test_titles_cases_and_advice_follow_a_constant(tmp_path):
    game = checkout_copy(tmp_path) / "solutions/blackjack/game.py"
    game.write_text(game.read_text().replace("DEALER_DRAWS_UP_TO = 16", "DEALER_DRAWS_UP_TO = 15"))
    run("autograder", "build", cwd=tmp_path)
    work = module_files({"game": game.read_text()}, "class/new/") | module_files(
        prefix="class/old/"
    )
    run("autograder", "grade", "class", "--out", "out", cwd=written(tmp_path, work))
    new, old = results_in(tmp_path / "out").values()
    assert failures(new) == {}
    dealer = failures(old)["game.dealer"]
    assert dealer["title"].startswith("The dealer draws on 15 or less")
    assert "every total above 15" in dealer["advice"]
    assert not any("$" in check["title"] for check in checks_of(new))
