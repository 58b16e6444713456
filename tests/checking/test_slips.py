"""Finding the line at fault, and the credit for a slip."""

import json

import pytest

from autograder.source.edits import Edit, aspect_of
from autograder.wording import terminal
from autograder.wording.results import checks_of
from corpus import REFERENCE
from shared.default_lab import PARTS, course_from, work_of
from shared.draft_class import marked, write_drafts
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
    for_student, for_staff = checked(changes), graded(changes, parts=[part])
    where = {"file": f"{part}.py", "line": line_of(part, right)}
    assert terminal.first_to_fix(for_student)[1]["where"] == where
    assert {check["score"] for check in failures(for_student).values()} == {0}
    assert for_staff["parts"][0]["slip"] == where
    assert {c["score"] / c["max_score"] for c in failures(for_staff).values()} == {0.5}
    assert "each of its failed checks earns 50% of its marks" in for_staff["notes"][-1]


def test_the_edit_is_never_shown():
    result = graded(changed("scoring", "total + 10 <= TARGET", "total + 10 < TARGET"))
    assert "10 <= TARGET" not in json.dumps(result)


@pytest.mark.parametrize(("credit", "score"), [(0, 0), (0.25, 3), (1, 12)])
def test_the_course_sets_the_credit(credit, score):
    course = course_from(f"[marks]\nslip_credit = {credit}", "course.toml")
    result = graded(changed("scoring", "in hand:", "in hand"), course, ["scoring"])
    assert result["score"] == score
    assert bool(result["notes"]) == bool(credit)


def test_two_faults_get_a_line_but_no_credit():
    (source,) = changed("scoring", "total + 10 <= TARGET", "total + 10 < TARGET").values()
    result = graded({"scoring": source.replace("is_face_up()", "is_face_up")}, parts=["scoring"])
    first = terminal.first_to_fix(result)[1]
    assert first["where"]["line"] == line_of("scoring", "total + 10 <= TARGET")
    assert "more may be needed" in first["where_text"]
    assert (result["parts"][0]["slip"], first["score"]) == (None, 0)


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
