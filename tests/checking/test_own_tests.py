"""The tests that students write: how good they are, and their marks."""

import marshal
import re
import sys
import zipfile
from dataclasses import replace
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType

import pytest

from autograder.common.errors import UsageError
from autograder.sandbox.sent_modules import pytest_modules
from autograder.staff.grade.marking_tests import changed as version_with
from autograder.staff.grade.marking_tests import correct_versions, versions
from autograder.wording.results import checks_of
from autograder.wording.terminal import OWN_TEST_FAILS
from corpus import REFERENCE
from shared.default_lab import LAB, course_from, course_with, example_test, load_work
from support import (
    FULL_MARKS,
    QUICK,
    changed,
    failures,
    graded,
    module_files,
    notebook,
    results_in,
    written,
)

IMPORTS, *_PIECES = re.split(
    r"(?m)^# (\w+)$", Path(__file__).with_name("own_tests.py.txt").read_text()
)
THOROUGH = {part: IMPORTS + text for part, text in zip(_PIECES[::2], _PIECES[1::2], strict=True)}
CALLS = "def test_it():\n    s = Stack(); s.push(1); s.push(2); s.pop(); s.pop(); s.is_empty()\n"


def marked(part, tests, **others):
    provided = tuple(name for name in REFERENCE if name != part)
    course = replace(QUICK, points={part: 10}, provided=provided, tests_points=6)
    result = graded({f"test_{part}": tests, **others}, course)
    assert [each["name"] for each in result["parts"]] == [part, "tests"]
    assert result["max_score"] == 16
    return result["parts"][0]["score"], result["parts"][1]["checks"][0], result


@pytest.mark.slow
@pytest.mark.parametrize("part", LAB.tested)
def test_thorough_tests_earn_everything_and_the_example_nothing(part, either_route):
    _, check, result = marked(part, THOROUGH[part])
    assert (check["status"], result["score"], result["attention"]) == ("passed", 16, [])
    assert marked(part, example_test(part))[1]["status"] == "todo"
    assert marked(part, example_test(part).replace("def test_", "def test_my_"))[1]["score"] == 0


@pytest.mark.parametrize(
    "tests",
    [
        CALLS,
        CALLS + "    assert True\n",
        CALLS + "    assert s is None\n",
        CALLS + "    while True: pass\n",
        CALLS + "    import itertools; sum(itertools.count())\n",
        CALLS + "    import os; os._exit(0)\n",
        "for _ in iter(int, 1): pass\n",
        "def test_it(:\n",
        "import os\ndef test_luck():\n    os.n = getattr(os, 'n', 0) + 1\n    assert os.n < 2\n",
        "import os\ndef test_any_change():\n"
        "    now = os.__dict__.setdefault('first', len(Stack.__mro__))\n"
        "    assert now == len(Stack.__mro__)\n",
    ],
)
def test_worthless_tests_earn_nothing_and_cost_nothing(tests):
    own, check, _ = marked("stack", IMPORTS + tests)
    assert (own, check["score"], check["status"]) == (10, 0, "failed")


def test_a_bad_test_does_not_spoil_the_good_ones():
    bad = "def test_spins():\n    sum(iter(int, 1))\ndef test_wrong():\n    assert len(Stack())\n"
    _, check, _ = marked("stack", THOROUGH["stack"].replace("class T", f"{bad}class T"))
    assert check["score"] == 6
    assert check["message"].endswith("do not count: test_spins, test_wrong.")


def test_marks_follow_the_share_and_name_a_fault_that_got_through():
    one = "def test_it():\n    assert Stack().is_empty()\n"
    _, check, _ = marked("stack", IMPORTS + one)
    assert "catch 1 of the 13 faulty versions" in check["message"]
    assert "pop takes the oldest item" in check["message"]
    assert check["score"] == round(6 / 13, 2)


def test_tests_are_marked_on_our_code_not_on_the_students():
    assert marked("stack", THOROUGH["stack"], stack="class Stack: pass")[1]["score"] == 6


def test_tests_may_follow_any_order_that_the_task_accepts():
    other = THOROUGH["simple_shuffle"].replace("[3, 1, 4, 2]", "[1, 3, 2, 4]")
    other = other.replace("(low + 30, low)", "(low, low + 30)").replace("[2, 3, 1]", "[1, 2, 3]")
    other += "    expect([1, 2, 3, 4, 5], [1, 2, 4, 3, 5])\n"
    assert marked("simple_shuffle", other)[1]["score"] == 6


def test_tests_are_confined_and_cannot_pass_on_an_answer(tmp_path):
    prying = (
        "@pytest.mark.parametrize('x', [str(Stack.pop.__code__.co_consts)])\n"
        f"def test_it(x):\n    print(x)\n    open({str(tmp_path / 'x')!r}, 'w')\n"
    )
    _, _, result = marked("stack", IMPORTS + prying)
    assert "the stack is empty" not in str(result)
    assert result["attention"] == ["the tests for stack tried to do something forbidden"]
    assert not (tmp_path / "x").exists()


@pytest.mark.slow
@pytest.mark.parametrize("part", LAB.tested)
def test_the_faulty_versions_are_faulty_and_the_others_are_not(part):
    def failing(source):
        found = failures(graded({part: source}, course_with(slip_credit=0), [part]))
        return {name for name in found if not name.endswith(("discipline", "target"))}

    for correct in correct_versions(LAB, part, REFERENCE[part]):
        assert failing(correct) == failing(version_with(LAB, part, correct, "")) == set()
    for fault in versions(LAB)[part]["faulty"]:
        assert failing(version_with(LAB, part, REFERENCE[part], fault)), fault


def test_check_says_how_many_changes_the_tests_catch(cardlab, tmp_path):
    written(tmp_path, module_files() | {"my_tests/test_stack.py": example_test("stack")})
    assert "You can now write tests of your own for `stack`" in cardlab("check")
    assert "catch" not in cardlab("check", "stack")
    written(tmp_path, {"my_tests/test_stack.py": IMPORTS + CALLS + "    assert len(s) == 0"})
    weak = cardlab("check", "stack")
    assert re.search(r"catch [0-4] of 10\. .*\s+stack\.py, line \d+: ", weak)
    written(tmp_path, {"my_tests/test_stack.py": THOROUGH["stack"] + "def test_x(): assert 1 == 2"})
    strong = " ".join(cardlab("check").split())
    assert re.search(r"catch (8|9|10) of 10", strong)
    assert re.search(
        r"`test_x` fails.*test_stack.py, line \d+\): AssertionError: assert 1 == 2", strong
    )
    written(tmp_path, {"my_tests/test_stack.py": IMPORTS + CALLS + "def peek(s): assert s._top"})
    assert "`peek` was not run" in (said := cardlab("check"))
    assert "the private name `_top`" in said
    written(tmp_path, module_files(changed("stack", "self._size += 1", "pass")))
    assert "catch" not in cardlab("check", expect=1)


def test_tests_go_from_submit_to_the_gradebook(cardlab, tmp_path):
    files = module_files() | {f"my_tests/test_{p}.py": example_test(p) for p in LAB.tested}
    files["my_tests/test_stack.py"] = THOROUGH["stack"]
    written(written(tmp_path, {"course.toml": "[points]\ntests = 9"}) / "kit", files)
    said = cardlab("submit", "kit", "--out", "class/ada.zip")
    assert "you have written none for: scoring, simple_shuffle" in said
    assert "my_tests/test_stack.py" in zipfile.ZipFile("class/ada.zip").namelist()
    cardlab("grade", "class", "--out", "out")
    result = results_in(tmp_path / "out")["ada"]
    assert (result["score"], result["max_score"], result["attention"]) == (
        FULL_MARKS + 3,
        FULL_MARKS + 9,
        [],
    )
    assert [c["id"] for c in checks_of(result)][-3:] == [f"tests.{part}" for part in LAB.tested]
    assert ",tests,score," in (tmp_path / "out/grades.csv").read_text("utf-8-sig")


def test_tests_in_a_notebook_win_over_the_untouched_file(tmp_path):
    files = {"lab.ipynb": notebook(f"%%part test_stack\n{CALLS}"), **module_files()}
    work = load_work(written(tmp_path, files | {"my_tests/test_stack.py": example_test("stack")}))
    assert (work.modules["test_stack"].strip(), work.attention) == (CALLS.strip(), [])


def test_points_for_tests_need_a_part_to_test():
    with pytest.raises(UsageError, match=r"points\.tests needs one of these"):
        course_from("[parts]\nassigned = ['card']\n[points]\ntests = 5", "x")


PEEKS = "    s = Stack(); s.push(1); s.push(2)\n    assert s.peek() == 2\n"
AS_A_CLASS = """import unittest
class StackTests(unittest.TestCase):
    def setUp(self):
        self.pile = Stack()
    def test_peek(self):
        for item in (1, 2):
            with self.subTest(item=item):
                self.pile.push(item)
                self.assertEqual(self.pile.peek(), item)
    def test_empty(self):
        with self.assertRaises(IndexError):
            self.pile.peek()
    @unittest.skip("later")
    def test_later(self):
        self.fail()
"""


@pytest.mark.parametrize(
    ("tests", "caught"),
    [
        (AS_A_CLASS, 2),
        (f"def test_it(tmp_path):\n    (tmp_path / 'x').write_text('x')\n{PEEKS}", 1),
        (f"def test_it(tmpdir, monkeypatch, capsys):\n{PEEKS}", 1),
        (f"from blackjack.stack import double\ndef test_it():\n    assert double(1)\n{PEEKS}", 1),
        (f"from blackjack.card import double\ndef test_it():\n    assert double(1)\n{PEEKS}", 1),
        (f"def test_it():\n    assert Stack().twice(1) == 2\n{PEEKS}", 1),
    ],
    ids=lambda value: str(value)[:40],
)
def test_ordinary_ways_to_write_a_test_count(tests, caught):
    helper = "\nfrom blackjack import tools\ndef double(n): return tools.TWO * n\nx = input()\n"
    stack = REFERENCE["stack"].replace(
        "    def peek(", "    def twice(_, n): return 2 * n\n    def peek("
    )
    others = {"stack": stack + helper, "card": REFERENCE["card"] + helper, "tools": "TWO = 2"}
    _, check, result = marked("stack", IMPORTS + tests, **others)
    assert f"catch {caught} of" in check["message"]
    assert "do not count" not in check["message"]
    assert [flag for flag in result["flags"] if "forbidden" in flag["kind"]] == []


@pytest.mark.parametrize(
    "look",
    ["method.__doc__", "method.__annotations__", "name in vars(Stack)", "method.__code__.co_names"],
)
def test_looking_at_the_code_and_not_running_it_earns_nothing(look):
    tests = (
        "@pytest.mark.parametrize('name', 'pop is_empty __len__ get_at delete_at'.split())\n"
        f"def test_it(name):\n    method = getattr(Stack, name)\n    assert {look}\n"
    )
    assert marked("stack", IMPORTS + tests)[1]["score"] == 0


def test_a_test_that_its_namesake_replaces_is_named(cardlab, tmp_path):
    tests = f"{IMPORTS}def test_it():\n{PEEKS}{CALLS}"
    said = f"`test_it` on line {IMPORTS.count(chr(10)) + 1} was not run"
    assert said in marked("stack", tests)[1]["message"]
    written(tmp_path, module_files() | {"my_tests/test_stack.py": tests})
    assert said in cardlab("check", "stack")


def test_a_failing_test_of_ones_own_is_not_headed_all_checks_pass(cardlab, tmp_path):
    tests = f"{IMPORTS}def test_it():\n    assert len(Stack()) == 1\n"
    written(tmp_path, module_files() | {"my_tests/test_stack.py": tests})
    said = cardlab("check")
    assert (OWN_TEST_FAILS in said, "All checks pass." in said) == (True, False)


def test_colorama_is_not_sent_to_a_worker(monkeypatch):
    """A notebook on Windows has imported it, and there it needs ctypes."""
    monkeypatch.setitem(sys.modules, "colorama", ModuleType("colorama"))
    sys.modules["colorama"].__spec__ = ModuleSpec(
        "colorama", SourceFileLoader("colorama", __file__)
    )
    sent = marshal.loads(pytest_modules.__wrapped__())
    assert ("pytest" in sent, "colorama" in sent) == (True, False)
