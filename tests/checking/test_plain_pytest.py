"""Plain `pytest` in a student's folder."""

import shlex

import pytest

from autograder.checking.collection import collect_checks
from shared.default_lab import LAB
from support import ROOT, changed, module_files, run, written


@pytest.fixture
def work(tmp_path):
    ini = (ROOT / "assignments/pytest.ini").read_text()
    ini = ini.replace("../solutions", shlex.quote(LAB.folder.as_posix()))
    typo = changed("card", "return self._suit", "return self._siut")
    return written(tmp_path, module_files(typo) | {"pytest.ini": ini})


def test_it_runs_the_same_checks(work):
    count = sum(check.part == "stack" for check in collect_checks(LAB))
    assert f"{count} passed" in run("pytest", "-k", "test_stack", cwd=work).stdout
    printed = run("pytest", "-x", cwd=work, expect=1).stdout
    failure = printed.partition("_ test_getters _")[2].splitlines()[1:4]
    assert "1 failed in" in printed
    assert failure[0].startswith("Card(FIVE, HEARTS) raised AttributeError")
    assert failure[1].endswith(": return self._siut")
    assert failure[2].startswith("A name must have exactly the same spelling")


def test_a_later_part_waits_on_one_that_has_failed(work):
    printed = run("pytest", "-k", "getters or test_order", cwd=work, expect=1).stdout
    assert "waiting on card." in printed.partition("_ test_order _")[2]


def test_one_node_id_runs_one_check(work):
    node = f"{LAB.folder / 'checks/test_stack.py'}::test_peek"
    assert " 1 passed in " in run("pytest", "-c", "pytest.ini", node, cwd=work).stdout


def test_the_students_own_tests_run_too(work):
    own = "from blackjack.stack import Stack\ndef test_mine(): assert len(Stack()) == 1"
    written(work, {"test_mine.py": own})
    printed = run("pytest", "-k", "test_mine or test_peek", cwd=work, expect=1).stdout
    assert "assert 0 == 1" in printed
    assert "1 failed, 1 passed" in printed


def test_pdb_stops_in_the_students_own_frame(work):
    typed = "p self._rank * 1111\nlist\nquit\n"
    options = ("-x", "--pdb", "-k", "face_up or separate")
    printed = run("pytest", *options, cwd=work, expect=2, input=typed).stdout
    assert "5555" in printed
    assert "->\t        return self._siut" in printed


def test_pdb_passes_correct_work_and_leaves_the_folder_and_random_alone(work):
    own = "import random\ndef test_mine(): assert random.Random.__module__ == 'random'"
    written(work, module_files() | {"test_mine.py": own})
    printed = run("pytest", "--pdb", cwd=work, input="").stdout
    assert f"{len(collect_checks(LAB)) + 1} passed" in printed
    assert not (work / "pile.txt").exists()
