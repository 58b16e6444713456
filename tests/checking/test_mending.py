"""Mending one part never costs marks in another, and odd code costs only its own part."""

import pytest

from corpus import REFERENCE
from shared.default_lab import course_with, example_test
from support import changed, graded, module_files, results_in, scores, written

DEEP = " + 0" * 600


@pytest.mark.parametrize("own_field", ["_rank", "__rank", "_number"])
def test_reading_a_private_field_does_not_pay_while_its_class_is_broken(own_field):
    card = REFERENCE["card"].replace("self._rank", f"self.{own_field}")
    broken = card.replace("rank <= Card.KING", "rank < Card.KING")
    scoring = changed("scoring", "card.get_rank()", "card._rank")
    before, after = (
        scores(graded(scoring | {"card": each}, course_with(slip_credit=0), ["scoring"]))["scoring"]
        for each in (broken, card)
    )
    assert after >= before
    assert (after == 12) == (own_field == "_rank")


@pytest.mark.thorough
def test_a_very_deep_expression_runs_and_harms_nothing_else(cardlab, tmp_path):
    deep_helper = f"\n\ndef spare():\n    total = 1{DEEP}\n    return total\n"
    right = {part: source + deep_helper for part, source in REFERENCE.items()}
    wrong = right | {
        "scoring": right["scoring"].replace("    total = 0\n", f"    total = unknown{DEEP}\n"),
        "stack": right["stack"].replace("self._size += 1", f"self._size += 2{DEEP}"),
    }
    tests = {"my_tests/test_stack.py": example_test("stack") + deep_helper}
    written(tmp_path / "class/right", module_files(right) | tests)
    written(tmp_path / "class/wrong", module_files(wrong) | tests)
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    results = results_in(tmp_path / "out")
    lost = {
        student: [part["name"] for part in result["parts"] if part["score"] < part["max_score"]]
        for student, result in results.items()
    }
    assert lost == {"right": [], "wrong": ["scoring", "stack"]}
    assert "unknown" in cardlab("check", "--part", "scoring", "class/wrong", expect=1)
    cardlab("check", "--part", "stack", "class/right")
    cardlab("submit", "class/right")
