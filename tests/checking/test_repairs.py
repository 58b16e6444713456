"""Finding a repair, and the credit that it earns."""

import json
import re
from itertools import combinations

import pytest

from autograder.checking.repairs.search import MOST_WORK
from autograder.checking.repairs.trials import Trials
from autograder.common.text_files import read_toml
from autograder.source.edits import Edit, aspect_of
from autograder.source.patches import Patch
from autograder.staff.cases.secrecy import for_student
from autograder.wording import terminal
from autograder.wording.results import checks_of
from corpus import REFERENCE
from shared.default_lab import PARTS, course_from, course_with, our_module, work_of
from shared.draft_class import marked, with_draft, write_drafts
from support import QUICK, ROOT, changed, failures, graded, mark, results_in, run, scores

SLIPS = [
    ("scoring", "total + 10 <= TARGET", "total + 10 < TARGET"),
    ("scoring", "card.get_rank()", "card.get_rank"),
    ("scoring", "    for card in hand:", "    for card in hand"),
    ("card", "self._face_up = value", "_face_up = value"),
    ("card", "return self._rank", "self._rank"),
    ("stack", "_Node(item, self._top)", "_Node(self._top, item)"),
    ("deck", "join(str(card)", "join(card"),
    ("deck", "in range(len(other))", "in len(other)"),
    ("twentyone", "randrange(i + 1)", "randrange(i)"),
]


def line_of(part, text):
    return REFERENCE[part].partition(text)[0].count("\n") + 1


def checked(changes):
    return mark(work_of("invented", REFERENCE | changes), QUICK, [*changes])


@pytest.mark.parametrize(("part", "right", "wrong"), SLIPS)
def test_a_slip_is_found_and_only_grade_gives_credit(part, right, wrong):
    changes = changed(part, right, wrong)
    in_a_kit, for_staff = checked(changes), graded(changes, parts=[part])
    where = {"file": f"{part}.py", "line": line_of(part, right)}
    assert terminal.first_to_fix(in_a_kit)[1]["where"] == where
    assert {check["score"] for check in failures(in_a_kit).values()} == {0}
    assert for_staff["parts"][0]["slip"] == where
    assert {c["score"] / c["max_score"] for c in failures(for_staff).values()} == {0.5}
    assert "each of its failed checks earns 50% of its marks" in for_staff["notes"][-1]


def test_only_staff_see_the_patch():
    changes = changed("scoring", "total + 10 <= TARGET", "total + 10 < TARGET")
    parts = graded(changes, parts=["scoring"])["parts"]
    assert "+    if soft_aces and has_ace and total + 10 <= TARGET" in parts[0]["repair"]["patch"]
    assert for_student(parts)[0]["repair"] == {"lines": [parts[0]["slip"]]}
    assert "10 <= TARGET" not in json.dumps([for_student(parts), checked(changes)])


@pytest.mark.parametrize(("credit", "score"), [(0, 0), (0.25, 3), (1, 12)])
def test_the_course_sets_the_credit(credit, score):
    course = course_from(f"[marks]\nslip_credit = {credit}", "course.toml")
    result = graded(changed("scoring", "in hand:", "in hand"), course, ["scoring"])
    assert result["score"] == score
    assert bool(result["notes"]) == bool(credit)


STACK_FAULTS = [
    ("self._size += 1", "size = self._size + 1"),
    ("return self._top is None", "return self._top is not None"),
    ("yield node.item", "yield node"),
]


def with_faults(part, faults):
    source = REFERENCE[part]
    for right, wrong in faults:
        assert right in source
        source = source.replace(right, wrong, 1)
    return {part: source}


def credit_in(result):
    (share,) = {round(c["score"] / c["max_score"], 1) for c in failures(result).values()}
    return share


def test_credit_is_in_proportion_and_mending_a_fault_never_lowers_the_mark():
    marks = {}
    for size, credit in ((1, 0.5), (2, 0.4), (3, 0.3)):
        for faults in combinations(STACK_FAULTS, size):
            result = graded(with_faults("stack", faults), parts=["stack"])
            lines = [each["line"] for each in result["parts"][0]["repair"]["lines"]]
            assert lines == sorted(line_of("stack", right) for right, _ in faults)
            assert credit_in(result) == credit
            marks[faults] = result["score"]
    for faults, score in marks.items():
        assert all(marks[fewer] >= score for fewer in marks if {*fewer} < {*faults})


def test_check_finds_a_repair_of_two_lines_with_no_solution_to_borrow_from():
    result = checked(with_faults("stack", STACK_FAULTS[1:]))
    first, second = (line_of("stack", right) for right, _ in STACK_FAULTS[1:])
    where_text = terminal.first_to_fix(result)[1]["where_text"]
    assert f"stack.py, line {first}:" in where_text
    assert f"and at line {second} make every check of this part pass" in where_text


def test_an_edit_that_makes_an_endless_loop_does_not_use_up_the_search():
    """`continue` for the dealer's `break` is tried before the slip's own edit."""
    drafts = read_toml(ROOT / "tests/corpus/drafts.toml")["draft"]
    (draft,) = (each for each in drafts if each["fault"] == "decide_winner's arguments are swapped")
    source = with_draft(draft["code"], our_module("game"))
    where_text = terminal.first_to_fix(checked({"game": source}))[1]["where_text"]
    assert "outcome = decide_winner(theirs, mine)" in where_text


def test_a_line_that_mends_only_one_check_is_not_named():
    source = REFERENCE["scoring"].partition("    total = 0")[0] + (
        "    total = 0\n    for card in hand:\n        total -= card.get_rank()\n    return total\n"
    )
    result = checked({"scoring": source})
    assert result["parts"][0]["repair"] is None
    assert [check["where"] for check in failures(result).values() if check["where"]] == []


def test_syntax_errors_are_mended_in_turn():
    faults = [("in hand:", "in hand"), ("if card.is_face_up():", "if card.is_face_up()")]
    result = graded(with_faults("scoring", faults), parts=["scoring"])
    assert result["score"] == 4.8
    assert [fault["line"] for fault in result["parts"][0]["faults"]] == [
        line_of("scoring", right) for right, _ in faults
    ]


OWN_NAMES = """
def get_score(cards, soft_aces=True):
    points = 0
    aces = 0
    for one in cards:
        if not one.is_face_up():
            continue
        number = one.get_rank()
        if number == Card.ACE:
            aces += 1
        points += number
    if soft_aces and aces and points + 10 <= TARGET_SCORE:
        points += 10
    return points
"""


def test_a_borrowed_line_has_the_students_names():
    changes = {"scoring": REFERENCE["scoring"].partition("def get_score")[0] + OWN_NAMES}
    assert checked(changes)["parts"][0]["repair"] is None
    result = graded(changes, parts=["scoring"])
    rows = result["parts"][0]["repair"]["patch"].split("\n")[2:]
    added = " ".join(row for row in rows if row.startswith("+"))
    assert "number" in added
    assert not re.search(r"\b(total|hand|card)\b", added)
    assert credit_in(result) >= 0.4


def test_a_repair_of_over_a_third_of_the_lines_earns_nothing():
    faults = [
        ("len(cards) - 1, 0, -1", "len(card) - 1, 0, -1"),
        ("randrange(i + 1)", "randrange(i)"),
    ]
    result = graded(with_faults("twentyone", faults), parts=["twentyone"])
    assert len(result["parts"][0]["repair"]["lines"]) == 2
    assert (result["parts"][0]["slip"], credit_in(result)) == (None, 0)


def test_padding_does_not_let_a_borrowed_line_do_the_work():
    padding = "".join(f"    unused_{n} = len(deck) + {n} * {n} - 1\n" for n in range(12))
    body = (
        "    cards = [deck.pop() for i in range(len(deck))]\n    rng.shuffle(cards)\n"
        "    for card in cards:\n        deck.push(card)\n"
    )
    dodge = f"{REFERENCE['fisher_yates']}\ndef fisher_yates_shuffle(deck, rng):\n{padding}{body}"
    result = graded({"fisher_yates": dodge}, parts=["fisher_yates"])
    assert (result["parts"][0]["slip"], credit_in(result)) == (None, 0)


@pytest.mark.thorough
def test_the_work_of_a_search_does_not_grow_with_the_code(monkeypatch):
    spent = []
    monkeypatch.setattr(
        Trials, "__exit__", lambda self, *_: (spent.append(self.work), self.runner.close())
    )
    filler = "".join(f"    v{n} = total + len(hand) * {n % 9}\n" for n in range(2500))
    faults = [("has_ace = True", "has_ace = 1 / 0"), ("10 if rank >= Card.TEN else rank", "0")]
    checked(with_faults("scoring", [*faults, ("    for card in", f"{filler}    for card in")]))
    assert MOST_WORK < spent[0] < 2 * MOST_WORK


def test_every_accepted_solution_passes():
    for folder in sorted(path for path in (ROOT / "solutions/accepted").iterdir() if path.is_dir()):
        modules = {path.stem: path.read_text("utf-8") for path in folder.glob("*.py")}
        assert failures(graded(modules, course_with())) == {}, folder.name


def test_a_patch_knows_the_students_own_lines_after_earlier_edits():
    patch = Patch({"m": "a\nb\nc\nd"})
    patch = patch.with_edit("m", Edit(1, 1, 1, "a\nnew", 1, "insert"))
    patch = patch.with_edit("m", Edit(3, 3, 3, "", 1)).with_edit("m", Edit(4, 4, 4, "D", 1))
    assert (patch.source("m"), patch.lines) == ("a\nnew\nc\nD", [("m", 1), ("m", 2), ("m", 4)])
    assert patch.without(patch.changes[0]).source("m") == "a\nc\nD"
    assert patch.as_diff("m", "m.py").endswith("+D\n\\ No newline at end of file\n")


@pytest.mark.parametrize("body", ["pass", "return 0", "return", "raise NotImplementedError"])
def test_an_edit_does_not_supply_the_work(body):
    result = graded(changed("deck", "return len(self)", body), parts=["deck"])
    assert result["parts"][0]["slip"] is None
    assert {check["score"] for check in failures(result).values()} == {0}


def test_credit_does_not_depend_on_an_earlier_part():
    slip = changed("deck", "join(str(card)", "join(card")
    broken = {"stack": "class Stack:\n    pass\n"}
    assert scores(graded(slip | broken))["deck"] == scores(graded(slip))["deck"]


@pytest.mark.parametrize(
    ("part", "dodge"),
    [
        ("twentyone", "def shuffle_deck(cards, generator):\n    cards.reverse()\n"),
        ("twentyone", "def shuffle_deck(cards, generator):\n    generator.shuffle(cards)\n"),
        ("scoring", "def get_score(hand, soft_aces=True):\n    return 21\n"),
    ],
)
def test_a_dodge_keeps_at_most_a_third(part, dodge):
    result = graded({part: f"{REFERENCE[part]}\n{dodge}"}, parts=[part])
    assert result["score"] <= PARTS[part].points / 3
    assert not any(check["where_text"].count("One small") for check in checks_of(result))


@pytest.mark.slow
@pytest.mark.thorough
def test_the_first_drafts(tmp_path):
    labels = write_drafts(ROOT / "tests/corpus/drafts.toml", tmp_path / "class")
    run("autograder", "grade", "class", "--out", "out", cwd=tmp_path)
    drafts = {n: marked(labels[n], each) for n, each in results_in(tmp_path / "out").items()}
    slips = {name: each for name, each in drafts.items() if each.label.kind == "slip"}
    assert [name for name, each in slips.items() if not each.is_right or each.share < 0.5] == []
    assert [name for name, each in drafts.items() if each.share == 1] == []
    assert max(each.share for each in drafts.values() if each.label.kind == "dodge") <= 1 / 3


@pytest.mark.parametrize(
    ("line", "mended", "aspect"),
    [
        ("if a < b:", "if a <= b:", ("equal", "at `<`")),
        ("if a < b or c > 2:", "if (a < b):", ("", "at `or c > 2`")),
        ("return IndexError()", "raise IndexError()", ("raise", "at `return`")),
        ("size = 0", "self._size = 0", ("self", "at `size`")),
        ("size == 0", "size = 0", ("compares", "at `==`")),
        ("size = 0,", "size = 0", ("comma", "at `,`")),
        ("cards = cards.append(top)", "cards.append(top)", ("stored-result", "at `cards =`")),
        ("line.strip()", "line = line.strip()", ("unstored-result", "next to `line`")),
        ('won == "player"', "won == Outcome.PLAYER", ("text", 'at `"player"`')),
        ("        return total", "    return total", ("indentation", "")),
        ("range(n)", "range(n + 1)", ("range", "next to `n`")),
        ("hand.total()", "hand.total(self.soft_aces)", ("argument", "")),
    ],
)
def test_the_student_is_told_what_the_edit_is_about(line, mended, aspect):
    assert aspect_of(Edit(1, 1, 1, mended, 1), line) == aspect
