"""The first failure shows the student their own run, and says nothing that is not so."""

import html
import json
import re

import pytest

from autograder.student.workspace import Workspace
from autograder.wording import terminal
from autograder.wording.results import checks_of
from corpus import REFERENCE, STARTERS
from shared.default_lab import work_of
from support import (
    QUICK,
    changed,
    failures,
    graded,
    graded_folder,
    mark,
    module_files,
    score_does,
    written,
)

ENDLESS = changed("stack", "yield node.item\n            node = node.below", "yield node.item")


def first_failure(changes, part):
    result = mark(work_of("invented", REFERENCE | changes), QUICK, [part])
    return terminal.first_to_fix(result)[1]


def test_only_what_the_failing_call_printed_is_shown():
    noisy = "print('scoring', len(hand))\n    total = 0 if len(hand) < 3 else 1\n"
    check = first_failure(changed("scoring", "total = 0\n", noisy), "scoring")
    cards = check["example"].count("Card(")
    assert cards >= 3
    assert check["printed"] == f"scoring {cards}\n"
    assert f"Your code printed:\n    scoring {cards}" in "\n".join(terminal.failure(check))


def test_a_crash_shows_the_checked_part_first_with_its_values():
    changes = changed("deck", "get_score(list(self),", "get_score([list(self)],")
    outer, inner = first_failure(changes, "deck")["trace"]
    assert (outer["file"], outer["function"]) == ("deck.py", "total")
    assert outer["values"]["soft_aces"] == "True"
    assert (inner["file"], inner["code"]) == ("scoring.py", "if card.is_face_up():")
    assert inner["values"]["card"].startswith("[<")


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (changed("scoring", "soft_aces and has_ace", "soft_aces && has_ace"), "words `or`, `and`"),
        (changed("stack", "self._size += 1", "self._size++"), "Python has no `++`"),
        (changed("scoring", "== Card.ACE:", "== Card.ACE or Card.KING:"), "KING` is not compared"),
        (changed("scoring", "card.get_rank()", "card.get_rnak()"), "get_rank"),
        (changed("deck", '", ".join(str(card) for card in self)', '"{self}"'), "an `f` before"),
        (
            changed("deck", "return len(self)", "len = 0\n        return len(self)"),
            "`len` holds `0`",
        ),
        (changed("stack", "yield node.item", "return self"), "must return an iterator"),
        (changed("simple_shuffle", "Stack(), Stack()", "[], []"), "Did you mean it to be a list?"),
        (changed("reader", "parse_card(text)", "parse_card((1, text))"), "inside notation.py"),
    ],
)
def test_pythons_own_errors_are_put_in_plain_words(changes, said):
    check = first_failure(changes, *changes)
    assert said in " ".join(" ".join([*terminal.failure(check), check["where_text"]]).split())


@pytest.mark.parametrize(
    ("part", "old", "new", "said", "section"),
    [
        ("game", "hand.push(", "self.player.push(", "never uses", "Your task"),
        ("game", "raise OutOfCards\n", "return OutOfCards\n", "is raised", "Raising an error"),
        (
            "scoring",
            "card.get_rank()",
            "Card.get_rank()",
            "one object",
            "Objects and their methods",
        ),
        ("twentyone", ", 0, -1)", ", 0)", "counts up", "Swapping, and counting down"),
    ],
)
def test_the_line_and_the_lesson_follow_the_cause(part, old, new, said, section):
    check = first_failure(changed(part, old, new), part)
    assert new.strip() in check["where_text"]
    assert said in check["where_text"]
    assert check["lesson"]["section"] == section


def test_an_uncalled_method_is_not_blamed_for_an_unrelated_crash():
    changes = changed("scoring", "total = 0\n", "getter = hand.copy\n    total = hand[99]\n")
    check = first_failure(changes, "scoring")
    assert check["mistake"] is None
    assert "no item at the index" in check["explanation"]


def test_a_placeholder_below_finished_work_is_not_to_do():
    swap = "cards[j], cards[i]\n"
    changes = changed("twentyone", swap, f"{swap}    raise NotImplementedError\n")
    check = first_failure(changes, "twentyone")
    assert (check["status"], check["mistake"]) == ("failed", "todo-left-in")
    assert "raise NotImplementedError" in check["where_text"]


def test_one_syntax_error_blames_no_other_file(cardlab, tmp_path):
    written(tmp_path, module_files(changed("card", "-> int:", "-> int")))
    result = json.loads(cardlab("check", "--json", expect=1))
    assert result["notes"] == []
    assert {check["where"]["file"] for check in checks_of(result) if check["where"]} == {"card.py"}
    assert str(tmp_path) not in json.dumps(result["parts"])


def test_trace_steps_through_the_first_failure_and_draws_the_nodes(cardlab, tmp_path):
    written(tmp_path, module_files(changed("stack", "_Node(item, self._top)", "_Node(item, None)")))
    printed = cardlab("trace", "stack")
    assert "| self._top = _Node(item, None)\n             self._top -> ['b'] -> None" in printed


def test_trace_follows_an_expression(cardlab, tmp_path):
    written(tmp_path, module_files())
    printed = cardlab("trace", "get_score([Card(1, 0), Card(5, 1)])")
    assert "has_ace = True" in printed
    assert "The result is 16." in printed
    assert "nothing to trace" in cardlab("trace", "card")
    assert "neither a part nor Python code" in cardlab("trace", "x =", expect=2)


def test_trace_reaches_helpers_that_no_part_imports_yet(cardlab, tmp_path):
    helpers = {"tools": "from .sizes import TWO\ndef double(n):\n    return TWO * n"}
    written(tmp_path, module_files(REFERENCE | helpers | {"sizes": "TWO = 2"}))
    printed = cardlab("trace", "from blackjack import tools; tools.double(21)")
    assert "return TWO * n" in printed
    assert "The result is 42." in printed


def test_a_long_trace_is_shortened(cardlab, tmp_path):
    written(tmp_path, module_files())
    printed = cardlab("trace", "get_score([Card(2, 0)] * 200)")
    assert "more steps ..." in printed
    assert "The result is 400." in printed
    assert len(printed.splitlines()) < 150


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (ENDLESS, "`node` is always `_Node(item='a', below=None)`"),
        (
            changed("scoring", "total = 0\n", "total = 0\n    while total < 1:\n        pass\n"),
            "`total` is always `0`",
        ),
    ],
)
def test_an_endless_loop_shows_the_value_that_never_changes(changes, said):
    check = first_failure(changes, *changes)
    assert "repeat" in check["explanation"]
    assert said in check["explanation"]
    assert said in check["steps"]


def test_an_endless_loop_on_one_line_is_traced_too():
    check = first_failure(score_does("while True: pass"), "scoring")
    assert re.search(r"does not seem to end. Line \d+ repeats.", check["steps"])


def test_a_retry_on_the_solutions_shows_nothing_that_it_printed():
    spy = (
        "import blackjack.card as c; print('seen', c.Card(2, 0).get_rank() * 1111)\n    total = 1\n"
    )
    result = graded({"card": STARTERS["card"]} | changed("scoring", "total = 0\n", spy))
    assert failures(result)["scoring.numbers"]["status"] == "failed"
    assert "2222" not in json.dumps(result)


def test_what_code_prints_cannot_drive_the_terminal():
    check = first_failure(score_does("print('\\x1b[2J'); return 0"), "scoring")
    assert "\x1b" not in "\n".join(terminal.failure(check))


@pytest.mark.parametrize("command", ["check", "hint"])
def test_every_way_to_name_a_part_means_the_same(cardlab, tmp_path, command):
    forms = (["stack"], ["stack.py"], ["blackjack/stack.py"], ["--part", "stack"])
    said = set()
    for number, form in enumerate(forms):
        folder = written(tmp_path / str(number), module_files({"stack": STARTERS["stack"]}))
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            said.add(cardlab(command, *form, expect=int(command == "check")))
    assert len(said) == 1


def test_the_feedback_page_shows_the_same_run_as_text(cardlab, tmp_path):
    slip = changed("card", "self._face_up = value", "print('<b>here'); _face_up = value")
    result = graded_folder(cardlab, tmp_path, module_files(slip))
    check = terminal.first_to_fix(result)[1]
    page = (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    assert "<b>here" not in page
    for key in ("printed", "steps", "where_text"):
        assert check[key].strip() in html.unescape(page)


def test_nothing_but_the_students_own_output_is_shown_as_theirs():
    crash = "\n\nGame._play = Game.play\nGame.play = lambda self: (self._play(), 1 / 0)\n"
    result = mark(
        work_of("invented", REFERENCE | {"game": REFERENCE["game"] + crash}), QUICK, ["game"]
    )
    assert failures(result)
    assert not any("\0" in check["printed"] for check in checks_of(result))


DEEP_CRASH = """
def get_score(hand, soft_aces=True):
    return sum([worth(card) for card in hand])


def worth(card):
    return number(card.get_rank())


def number(rank):
    return rank.value
"""


def test_a_crash_shows_the_line_that_raised_however_deep_it_is():
    check = first_failure({"scoring": DEEP_CRASH}, "scoring")
    assert [frame["line"] for frame in check["trace"]] == [3, 7, 11]
    shown = re.findall(r"line (\d+):", "\n".join(terminal.chain_of_calls(check["trace"])))
    assert shown == ["3", "11"]


def test_a_trace_shows_an_exception_only_once_it_was_raised():
    steps = first_failure({"scoring": DEEP_CRASH}, "scoring")["steps"]
    assert steps.index("raises") > steps.index("rank.value")
    assert "comp>" not in steps


def test_an_error_that_the_student_raises_is_not_explained_as_pythons_own():
    result = mark(work_of("x", REFERENCE | score_does("raise KeyError('x')")), QUICK, ["scoring"])
    assert {check["explanation"] for check in failures(result).values()} == {""}


@pytest.mark.parametrize(("field", "shown"), [("_visible", "<H5>"), ("_state", "_state=True")])
def test_a_trace_never_calls_a_card_face_down_for_its_fields_name(field, shown):
    work = work_of("x", REFERENCE | {"card": REFERENCE["card"].replace("._face_up", f".{field}")})
    with Workspace(work, QUICK) as workspace:
        trace = workspace.trace_code("get_score([Card(5, 1)])")
    assert shown in trace
    assert "face down" not in trace
