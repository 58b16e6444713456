"""What probes and the worker may use, and what the checks may name."""

import ast
import re
import sys

import pytest

from autograder.assignment import catalogue
from autograder.common.errors import GraderFault
from autograder.sandbox.probes import Probe
from shared.default_lab import LAB
from support import ROOT


def test_the_worker_needs_only_the_standard_library():
    for path in (ROOT / "autograder/sandbox/worker").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            sent = {"pytest", "_pytest"} if path.name == "testing.py" else set()
            assert {n.partition(".")[0] for n in names} <= sys.stdlib_module_names | sent, path


def test_every_mistake_that_a_check_can_name_has_advice():
    checks = "".join(path.read_text("utf-8") for path in (LAB.folder / "checks").rglob("*.py"))
    assert set(re.findall(r'"([a-z]+(?:-[a-z0-9]+)+)"', checks)) <= set(catalogue.mistakes(LAB))


def test_a_probe_may_not_use_outside_names():
    with pytest.raises(GraderFault, match="outside name ROOT"):
        _ = Probe(lambda lab: ROOT).code
