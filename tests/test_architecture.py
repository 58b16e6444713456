"""Imports run one way, and the guide to extending the checks works as written."""

import ast
import json
import re
import shutil
import sys

import pytest

from autograder import catalogue
from autograder.errors import GraderFault
from autograder.probes import Probe
from corpus import REFERENCE
from support import ROOT, failures, module_files, run, written

LAYERS = [
    "worker errors safe_text textfile archives",
    "parts resources course results catalogue probes syntax compiling program submission",
    "process meter replies client debugging explain student workplace hints",
    "sitting trial plugin",
    "checks marking report",
    "experiment",
    "commands lesson staff",
    "cli __main__ __init__",
]
LAYER_OF = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    for path in (ROOT / "autograder").rglob("*.py"):
        own = path.relative_to(ROOT / "autograder").parts[0].removesuffix(".py")
        for name in imports(path):
            top, *below = name.split(".")
            if own == "worker":
                assert top in sys.stdlib_module_names, path
            elif top == "autograder":
                assert LAYER_OF[below[0]] <= LAYER_OF[own], (path, name)
                assert below[0] != "staff" or own == "staff", path


def test_every_mistake_that_a_check_can_name_has_advice():
    sources = [
        p.read_text() for p in (ROOT / "autograder").rglob("*.py") if "lesson" not in p.parts
    ]
    quoted = {word for text in sources for word in re.findall(r'"([a-z]+(?:-[a-z0-9]+)*)"', text)}
    assert set(catalogue.mistakes()) <= quoted
    checks = "".join(path.read_text() for path in catalogue.CHECKS.glob("*.py"))
    assert set(re.findall(r'"([a-z]+(?:-[a-z0-9]+)+)"', checks)) <= set(catalogue.mistakes())


def test_a_probe_may_not_use_outside_names():
    with pytest.raises(GraderFault, match="outside name LAYERS"):
        _ = Probe(lambda lab: LAYERS).code


def test_the_guides_example(tmp_path):
    guide = (ROOT / "docs/extending.md").read_text()
    (check,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    mistake, hint = re.findall(r"```toml\n(.*?)```", guide, re.DOTALL)
    for name in ("autograder", "solutions"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "cards.txt", tmp_path)
    checks, notes = (
        tmp_path / "autograder/checks/test_stack.py",
        tmp_path / "autograder/checks/stack.toml",
    )
    checks.write_text(f"{checks.read_text()}\n\n{check}")
    notes.write_text(notes.read_text().replace("\n]\n", f"\n{hint}]\n", 1) + mistake)

    copying = "import copy\n" + REFERENCE["stack"].replace("_Node(item,", "_Node(copy.copy(item),")
    written(tmp_path, module_files({"stack": copying}, "wrong/") | module_files(prefix="right/"))
    assert "14/14" in run("autograder", "check", "right", "--part", "stack", cwd=tmp_path).stdout
    printed = run("autograder", "check", "wrong", "--json", cwd=tmp_path, expect=1).stdout
    failure = failures(json.loads(printed))["stack.keeps_the_very_item"]
    assert (failure["mistake"], failure["advice"][:4]) == ("stores-a-copy", "The ")
    assert "Hint 1 of 4" in run("autograder", "hint", "stack", cwd=tmp_path).stdout
