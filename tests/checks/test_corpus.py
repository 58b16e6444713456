"""Correct code never fails; wrong code never passes, and is never given the wrong name."""

import pytest

from autograder.assignment import catalogue
from autograder.wording.results import checks_of
from corpus import REFERENCE, STARTERS, entries, submission
from shared.default_lab import LAB, PARTS, course_with, work_of
from support import FULL_MARKS, failures, grade, mark, scores

CORRECT, WRONG = entries("correct"), entries("wrong")


def name_of(entry):
    return entry["name"]


def is_named(entry):
    return bool(entry["mistakes"]) and not entry.get("unnamed")


def test_the_solutions_score_everything():
    result = grade(submission(), course_with())
    assert scores(result) == {name: part.points for name, part in PARTS.items()}
    assert (result["score"], result["notes"], result["attention"]) == (FULL_MARKS, [], [])


@pytest.mark.parametrize("marker", [mark, grade])
def test_the_starters_are_all_to_do(marker):
    result = marker(work_of("new", STARTERS), course_with())
    assert {(check["status"], check["score"]) for check in checks_of(result)} == {("todo", 0)}


@pytest.mark.parametrize("part", PARTS)
def test_code_that_does_nothing_earns_nothing(part):
    idle = STARTERS[part].replace("raise NotImplementedError", "return None")
    assert grade(work_of("idle", REFERENCE | {part: idle}), course_with(), [part])["score"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("entry", CORRECT, ids=name_of)
def test_correct_code_scores_everything(entry):
    result = grade(submission(entry["modules"], STARTERS), course_with())
    assert (failures(result), result["score"], result["attention"]) == ({}, FULL_MARKS, [])


@pytest.mark.slow
@pytest.mark.parametrize("entry", WRONG, ids=name_of)
@pytest.mark.usefixtures("no_search")
def test_wrong_code_loses_marks_in_its_own_part_alone(entry):
    work, own = submission(entry["modules"]), [name for name in entry["modules"] if name in PARTS]
    failed = failures(grade(work, course_with())).values()
    assert {check["id"].partition(".")[0] for check in failed} == set(own)
    assert "error" not in {check["status"] for check in failed}
    # The public cases alone find it, so `check` and `grade` agree.
    assert [check["id"] for check in failed if check["hidden"]] == []

    names = {check["mistake"] for check in failed} - {None}
    assert names <= set(entry["mistakes"])
    assert bool(names) == is_named(entry), [check["message"] for check in failed]


def test_the_corpus_is_large_and_mostly_named():
    """The test above holds each entry to its `unnamed` flag, so the flags can be counted."""
    named = [entry for entry in WRONG if is_named(entry)]
    assert len(CORRECT) >= 40
    assert len(WRONG) >= 100
    assert len(named) / len(WRONG) >= 0.85
    assert {name for entry in named for name in entry["mistakes"]} == set(
        catalogue.mistakes(LAB)
    ) - {
        "dealer-stands-on-soft"  # Only under another rule, which tests/authoring tries.
    }
