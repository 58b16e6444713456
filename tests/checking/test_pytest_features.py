"""What a pytest user expects of a check holds in `check`, `grade` and plain `pytest`."""

import json
import re

import pytest

from autograder.wording.results import checks_of
from support import ROOT, append, checkout_copy, module_files, results_in, run, written

CHECKS = """
import pytest

@probe
def pop_empty(lab):
    lab.Stack().pop()

@pytest.fixture
def three():
    yield 3

@points(1)
def test_x_fail(student): pytest.fail("On purpose.")

@points(1)
def test_x_did_not_raise(student):
    with pytest.raises(ValueError): pass

@points(1)
def test_x_raises(student):
    with pytest.raises(IndexError, match="empty"): student.run(pop_empty)

@points(1)
def test_x_assert(student):
    size = 2
    assert size == 3

@points(1)
def test_x_skip_call(student): pytest.skip("Not this term.")

@points(1)
@pytest.mark.skipif(True, reason="Not ready.")
def test_x_skip_mark(student): assert False

@points(1)
@pytest.mark.xfail(reason="Known.")
def test_x_xfail(student): assert False

@points(1)
@pytest.mark.parametrize("n", [3, 4])
def test_x_fixtures(student, three, tmp_path, n):
    print("This must not reach the JSON.")
    assert [tmp_path.is_dir(), n] == [True, three]

def test_x_unweighted(student): assert 1 + 1 == 3

class TestGroup:
    @points(1)
    def test_x_method(self): pass
"""
EXPECTED = {
    "x_fail": ("failed", "On purpose."),
    "x_did_not_raise": ("failed", "DID NOT RAISE"),
    "x_raises": ("passed", ""),
    "x_assert": ("failed", "assert 2 == 3"),
    "x_skip_call": ("skipped", "Not this term."),
    "x_skip_mark": ("skipped", "Not ready."),
    "x_xfail": ("skipped", "Known."),
    "x_fixtures[3]": ("passed", ""),
    "x_fixtures[4]": ("failed", "At index 1 diff: 4 != 3"),
    "x_unweighted": ("failed", "assert (1 + 1) == 3"),
    "TestGroup.x_method": ("passed", ""),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = checkout_copy(tmp_path_factory.mktemp("project"))
    append(folder / "solutions/checks/test_stack.py", CHECKS)
    files = module_files(prefix="class/ada/blackjack/") | module_files(prefix="class/bo/")
    ini = (ROOT / "assignments/pytest.ini").read_text().replace("pythonpath = . ..", "")
    course = "[parts]\nassigned = ['stack']"
    return written(folder, files | {"class/ada/pytest.ini": ini, "course.toml": course})


def checked(project):
    return json.loads(
        run("autograder", "check", "class/ada", "--json", cwd=project, expect=1).stdout
    )


def graded(project):
    run("autograder", "grade", "class", "--out", "out", "--jobs", 1, cwd=project)
    return results_in(project / "out")["bo"]  # The second, so that each check is being run again.


@pytest.mark.parametrize("command", [checked, graded])
def test_each_ending_gets_its_status_message_and_marks(project, command):
    result = command(project)
    ours = {c["id"].removeprefix("stack."): c for c in checks_of(result) if "x_" in c["id"]}
    assert list(ours) == list(EXPECTED)
    for name, (status, said) in EXPECTED.items():
        assert (ours[name]["status"], said in ours[name]["message"]) == (status, True), ours[name]
    unmarked = [name for name, check in ours.items() if check["max_score"] == 0]
    assert unmarked == ["x_skip_call", "x_skip_mark", "x_xfail", "x_unweighted"]
    lost = 4 * ours["x_fail"]["max_score"]
    assert (result["max_score"], result["score"]) == (14, pytest.approx(14 - lost, abs=0.03))


def test_plain_pytest_agrees(project):
    options = ("-c", "class/ada/pytest.ini", "-k", "test_x_", "solutions/checks")
    printed = run("pytest", *options, cwd=project, expect=1).stdout
    assert re.search(r"5 failed, 3 passed, 2 skipped, \d+ deselected, 1 xfailed", printed)


def test_checks_that_cannot_be_loaded_are_named(tmp_path):
    folder = written(checkout_copy(tmp_path), module_files(prefix="work/"))
    written(folder, {"solutions/checks/test_stak.py": "def test_it(): pass"})
    said = run("autograder", "check", "work", cwd=folder, expect=2).stderr
    assert "test_stak.py, line 1: this file is not named after a part" in said
