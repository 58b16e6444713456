"""Help at a blank function: an example, a question, and a plan to put in order."""

import re
from itertools import permutations

import pytest

from autograder.assignment.part_help import help_for
from autograder.common.errors import UsageError
from autograder.student.workspace import Workspace
from autograder.wording.plans import judge, plan_of
from corpus import REFERENCE, STARTERS
from shared.default_lab import LAB, PARTS, course_with, work_of
from support import changed, module_files, written

HELPED = [(part, each) for part in PARTS for each in help_for(LAB, part).function]
TODO = "raise NotImplementedError"


def right_order(function):
    plan = plan_of(LAB, function)
    return "".join(step.letter for step in sorted(plan.steps, key=lambda step: len(step.follows)))


def test_every_function_has_a_plan_for_a_chain_and_for_a_list():
    for part in PARTS:
        for way in ("only", "unless"):
            helped = [each.name for each in help_for(LAB, part).function if not getattr(each, way)]
            assert sorted(helped) == sorted(PARTS[part].todos)


@pytest.mark.parametrize(("part", "function"), HELPED, ids=[f"{p}.{f.name}" for p, f in HELPED])
def test_a_plan_is_shown_in_a_wrong_order_and_its_own_order_is_right(part, function):
    plan = plan_of(LAB, function)
    assert not judge(plan, "".join(step.letter for step in plan.steps)).is_right
    letters = {re.sub(r"\W", "", step.text[:45]): step.letter for step in plan.steps}
    own = [letters[re.sub(r"\W", "", step.text[:45])] for step in function.plan]
    assert judge(plan, " ".join(own)).is_right
    assert "$" not in "".join(step.text + step.why for step in plan.steps)


def test_every_order_that_works_is_accepted_and_no_other():
    (push,) = [each for _, each in HELPED if each.name == "push" and each.unless]
    plan = plan_of(LAB, push)
    node, top = (
        next(s.letter for s in plan.steps if s.text.startswith(w)) for w in ("Make a", "Make the")
    )
    for order in map("".join, permutations("ABC")):
        judgement = judge(plan, order)
        assert judgement.is_right == (order.index(node) < order.index(top))
        assert judgement.is_right or f"step {top} comes later. The new node" in judgement.text


@pytest.mark.parametrize(
    ("typed", "said"), [("AB", "leaves out C"), ("ABB", "B more than once"), ("123", "no step 1")]
)
def test_a_badly_typed_order_is_named(typed, said):
    (push,) = [each for _, each in HELPED if each.name == "push" and each.unless]
    with pytest.raises(UsageError, match=said):
        judge(plan_of(LAB, push), typed)


def blanked(part, name, blank):
    """The solution, with one function as it is in the starter."""
    body = rf'(?s)(def {name}\(.*?""".*?"""\n( +)).*?(?=\n\n+ *(def |class |@|# Given|readDeck)|\Z)'
    return re.sub(body, rf"\1{blank}\n", REFERENCE[part], count=1)


@pytest.mark.parametrize("blank", [TODO, "pass"])
@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("card", "get_suit"), ("card", "set_face_up"), ("stack", "pop"), ("stack", "is_empty"),
        ("stack", "get_at"), ("deck", "combine"), ("reader", "read_shoe"), ("game", "play_dealer"),
        ("game", "play"),
    ],
)  # fmt: skip
def test_hints_are_for_the_function_that_is_blank(part, name, blank, tmp_path):
    work = work_of("x", REFERENCE | {part: blanked(part, name, blank)})
    with Workspace(work, course_with()) as workspace:
        ladder = workspace.hint(part, tmp_path).ladder
    (helped,) = [each for p, each in HELPED if (p, each.name) == (part, name) and not each.only]
    assert (ladder.subject, ladder.texts[1], ladder.plan.function) == (name, helped.question, name)


def test_from_a_blank_part_to_a_plan_in_order(cardlab, tmp_path):
    written(tmp_path, module_files({"scoring": STARTERS["scoring"]}))
    first, second, third = (cardlab("hint") for _ in range(3))
    assert "Hint 1 of 3 for get_score:\n  Take the hand" in first
    assert "Hint 2" not in first
    assert "A. " not in second
    assert "hint scoring --order ABCDEFGH" in third
    assert cardlab("hint", "--order", "ABCDEFGH").startswith("Not yet.")
    order = right_order(help_for(LAB, "scoring").function[0])
    said = cardlab("hint", "scoring", "--order", *(f"{letter.lower()}," for letter in order))
    assert said.startswith("That order works.")
    assert "1. Start a total at 0" in said
    assert "no plan" in cardlab("hint", "card", "--order", "AB", expect=2)


def test_a_function_that_is_written_gets_the_failing_checks_hints_first(cardlab, tmp_path):
    written(tmp_path, module_files(changed("scoring", "10 if rank >= Card.TEN else rank", "rank")))
    assert "for get_score:\n  Print `card.get_rank()`" in cardlab("hint")


def test_an_assignment_with_no_help_still_names_the_function(cardlab, tmp_path, monkeypatch):
    cardlab("new", "lab")
    monkeypatch.chdir(tmp_path / "lab")
    source = (tmp_path / "lab/words/counting.py").read_text()
    written(tmp_path, {"work/words/counting.py": re.sub(r"(?s)if count_words.*", TODO, source)})
    assert "for longest_word:\n  Read the docstring of longest_word" in cardlab("hint", "../work")


def test_a_part_that_waits_on_a_waived_check_is_not_said_to_pass(tmp_path):
    waived = ("deck.total", "deck.one_store", "deck.public_operations")
    work = work_of("x", REFERENCE | {"deck": blanked("deck", "total", "return 0")})
    with Workspace(work, course_with(waived=waived)) as workspace:
        hints = workspace.hint("game", tmp_path)
    assert (hints.part, hints.review) == ("game", None)
