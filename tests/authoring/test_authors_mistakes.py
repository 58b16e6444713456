"""An author's mistake gets one clear line, with its file and line, from `release` and `grade`."""

import re

import pytest

from support import written

TOML, SOLUTION, CHECKS = "assignment.toml", "words/counting.py", "checks/test_counting.py"
SECOND = '\n[[part]]\nname = "second"\npoints = 1\n'
CHECK = "\n\n@points(1)\ndef test_more(student):\n    student.same_as_solution({!r})\n"
HELP = """[[function]]
name = "{}"
example = "'a b' has 2."
question = "What separates words?"
plan = [{{ text = "Split the text." }}, {{ text = "{}" }}]"""
MISTAKES = [
    (TOML, "points = 10", "pionts = 10", r"toml, line 9: pionts is not a key.*Did you mean points"),
    (TOML, "points = 10", 'points = "ten"', r"toml, line 9: part.points must be a number"),
    (TOML, "points = 10", "", r"toml, line 7: the key points is missing"),
    (TOML, "points = 10", "points = ", r"assignment.toml: .*line 9"),
    (TOML, '"words"', '"random"', r"toml, line 4: 'random' cannot be the package"),
    (TOML, "format = 1", "format = 2", r"toml, line 2: .* newer cardlab"),
    (TOML, "", 'needs = ["nothing"]', r"toml, line 10: there is no part 'nothing'"),
    (TOML, "", f'needs = ["second"]{SECOND}needs = ["counting"]', r"line 10: .*cycle: counting ->"),
    (TOML, "", f'needs = ["second"]{SECOND}', r"line 10: counting needs second, so move it"),
    (TOML, "", SECOND, r"second has no solution: write .*second.py"),
    (SOLUTION, "    # END SOLUTION\n", "", r"counting.py, line \d+: unmatched"),
    (SOLUTION, "# BEGIN SOLUTION", "# BEGIN SOLUTON", r"counting.py, line 9: .*mistyped"),
    (SOLUTION, "", "# BEGIN SOLUTION\nX = 1\n# END SOLUTION\n", r"line 30: .*inside a function"),
    (SOLUTION, "len(text.split())", "len(text.split()", r"counting.py, line 10: SyntaxError"),
    (SOLUTION, "len(text.split())", "len(txt)", r"test_counting.py, line 6: .*NameError"),
    (SOLUTION, "return len(text.split())", "while True: pass", r"line 6: .*was stopped"),
    (SOLUTION, "len(text.split())", "__import__('random').random()", r"line 6: .*run to run"),
    (SOLUTION, "len(text.split())", "__import__('time').time_ns()", r"line 6: .*run to run"),
    (SOLUTION, "len(text.split())", "object()", r"line 6: .*cannot be compared"),
    (SOLUTION, "Example: count", "{{ LIMIT }} count", r"counting.py, line 5: .*LIMIT"),
    (
        "words/extra.py",
        "",
        "def f():\n    # BEGIN SOLUTION\n    pass\n    # END SOLUTION",
        r"line 2",
    ),
    (CHECKS, "", CHECK.format("count_wrods('a')"), r"test_counting.py, line 25: .*count_wrods"),
    (CHECKS, "", CHECK.format("1 + 1"), r"line 25: the starter passes counting.more"),
    (CHECKS, "", "def test_no(student):\n    assert 1 == 2", r"line 23: the solution fails"),
    (CHECKS, "", "import nothing_at_all", r"test_counting.py, line 23: ModuleNotFoundError"),
    (CHECKS, "", "def oops(:", r"test_counting.py, line 23: SyntaxError"),
    (CHECKS, "@points(2)", "@points", r"test_counting.py, line 12: .*needs a number"),
    (CHECKS, "def test_no_words", "def test_count", r"`test_count` on line 7 was not run"),
    (CHECKS, '"texts"', '"txts"', r"line 12: .*no table called 'txts'"),
    ("checks/test_countin.py", "", "def test_it(): pass", r"line 1: .*not named after a part"),
    (
        "checks/help/counting.toml",
        "",
        HELP.format("count_word", "Count."),
        r"line 2: .*Did you mean count_words",
    ),
    (
        "checks/help/counting.toml",
        "",
        HELP.format("count_words", "Use len(x)."),
        r"line 5: step 2 holds code",
    ),
    (
        "checks/help/counting.toml",
        "",
        "[[function]]\nname = 'count_words'",
        "the key example is missing",
    ),
    ("checks/help/countin.toml", "", "", r"countin.toml would be left out"),
    ("checks/counting.toml", "", "\nhint = ['x']", r"counting.toml, line 2: .*Did you mean hints"),
    ("checks/counting.toml", "", "[check_hints]\ncuont = ['x']", r"line 2: .*no test_cuont"),
    ("cases/counting.py", "def counting_", "def countin_", r"counting.py, line 6: .*no part"),
    ("cases/counting.py", "rng.choices", "rng.choises", r"counting.py, line 10: AttributeError"),
    ("lesson/questions.md", "", "\n## Why?\n> Say why.", r"questions.md, line 2: "),
    ("lesson/questions.md", "", "## 1. A\n> A?\n## 1. B\n> B?", r"line 3: .*two questions"),
    ("lesson/countin.md", "", "# Title", r"countin.md would be left out.*Did you mean counting"),
    ("lesson/counting.md", "", "# Title\n\n{{ LIMIT }}", r"counting.md, line 3: .*LIMIT"),
    ("lesson/counting.md", "", "# Title\n\n{% if %}", r"counting.md, line 3: "),
    ("lesson/counting.md", "", "# Title\n{{ teach('x') }}", r"md, line 2: .*ideas/x.md"),
    ("lesson/counting.md", "", "# Title\n<!-- warm-up x -->", r"md, line 2: .*warmups/x.py"),
    ("lesson/counting.md", "", "# Title\n![a](pictures/x.png)", r"md, line 2: .*no picture"),
    ("lesson/counting.md", "", "# Title\n```python\nprint(1)\n```", r"md, line 3: .*prints '1"),
    ("lesson/counting.md", "", "# Title\n```python\n1 / 0\n```", r"md, line 3: .*raises ZeroDiv"),
    ("lab.py", "", "def f(:", r"lab.py, line 1: SyntaxError"),
]


@pytest.fixture
def folder(cardlab, tmp_path):
    cardlab("new", ".")
    return tmp_path


@pytest.mark.parametrize(("file", "old", "new", "said"), MISTAKES, ids=[m[3] for m in MISTAKES])
def test_a_mistake_is_named(cardlab, folder, file, old, new, said):
    text = (folder / file).read_text() if (folder / file).exists() else ""
    assert old in text
    written(folder, {file: text.replace(old, new, 1) if old else text + new})
    printed = cardlab("release", "--out", "release", expect=2)
    assert re.search(said, printed), printed
    assert printed.count("\n") == 1
    assert not (folder / "release").exists()


def test_a_part_needs_markers_and_checks(cardlab, folder):
    solution = (folder / SOLUTION).read_text()
    written(folder, {SOLUTION: re.sub(".*SOLUTION\n", "", solution)})
    assert "counting.py, line 1: this part has nothing" in cardlab(
        "release", "--out", "o", expect=2
    )
    written(folder, {SOLUTION: solution, "class/ada/counting.py": solution})
    (folder / CHECKS).unlink()
    assert "counting has no checks" in cardlab("grade", "class", "--out", "o", expect=2)


def test_new_never_writes_over_anything(cardlab, folder):
    assert "is not empty" in cardlab("new", ".", expect=2)
    assert "--from takes blackjack" in cardlab("new", "other", "--from", "poker", expect=2)
