"""The game before any code, steps that show as done, and what has been achieved."""

import io
import re
import sys
from pathlib import Path

import pytest

from autograder.common.text_files import read_toml
from autograder.staff.release.lessons import Prose, lessons
from autograder.student.workspace import Workspace
from autograder.wording.results import checks_of
from corpus import REFERENCE, STARTERS, overlaid
from shared.default_lab import PARTS, course_with, work_of
from support import changed, module_files, written

STEPS = read_toml(Path(__file__).with_name("steps.toml"))
FIRST_WEEK = {part: REFERENCE[part] for part in ("card", "scoring", "twentyone")}
STAGES = """
[parts]
assigned = ["card", "scoring", "twentyone", "stack"]
[[stage]]
name = "week 1"
parts = ["card", "scoring", "twentyone"]
due = {}-03-02T12:00:00Z
[[stage]]
name = "week 2"
parts = ["stack"]
due = 2999-03-09T12:00:00Z
"""


def prose_of(name, route="files"):
    blocks = lessons(course_with(), route, "cardlab")[name].blocks
    return "\n\n".join(block.text for block in blocks if isinstance(block, Prose))


def after_steps(part, count):
    source = STARTERS[part]
    for _, code in STEPS[part][:count]:
        source = REFERENCE[part] if code == "SOLUTION" else overlaid(source, code)
    return source


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("route", ["files", "notebook", "browser"])
def test_the_first_lesson_is_the_game_and_the_tools_come_later(route):
    start = prose_of("start", route)
    assert start.index("pictures/cards.svg") < start.index("### The rules") < start.index("You hit")
    assert len(start.split()) < 600
    assert "### When a check fails" in prose_of("card", route).partition("### Your task")[2]


def test_recorded_deals_can_be_played_before_any_code(cardlab, tmp_path, monkeypatch):
    written(tmp_path, module_files(STARTERS))
    monkeypatch.setattr(sys, "stdin", io.StringIO("h\ns\ny\nh\nh\ns\ny\ns\nn\n"))
    printed = cardlab("play", ".", "--seed", 0)
    assert printed.count("This deal is recorded") == printed.count("You win!") == 3


@pytest.mark.parametrize("part", PARTS)
def test_each_step_of_a_task_names_a_check_that_it_turns_to_ok(part):
    task = prose_of(part).partition("### Your task")[2]
    steps = re.findall(r"(?m)^\d\. .*\n(?:   .*\n?)*", task)
    assert len(steps) == len(STEPS[part])
    before = {}
    for count, (step, (name, _)) in enumerate(zip(steps, STEPS[part], strict=True), 1):
        work = work_of("x", REFERENCE | {part: after_steps(part, count)})
        with Workspace(work, course_with()) as workspace:
            checks = {check["id"]: check for check in checks_of(workspace.check([part]).result)}
        check = checks[f"{part}.{name}"]
        assert f"“{check['title']}”" in step
        assert check["status"] == "passed", check["message"]
        assert before.get(check["id"]) != "passed"
        before = {name: each["status"] for name, each in checks.items()}


@pytest.mark.parametrize(("steps", "is_said"), [(3, False), (4, True), (5, False)])
def test_the_first_sitting_has_a_finish_line(cardlab, tmp_path, steps, is_said):
    written(tmp_path, module_files({"stack": after_steps("stack", steps)}))
    assert ("finished the first sitting" in cardlab("check", "stack", expect=1)) == is_said


def test_what_was_achieved_is_said_unless_something_is_wrong(cardlab, tmp_path):
    written(tmp_path, module_files(STARTERS | {"card": REFERENCE["card"]}))
    assert "card is done. You have written a class" in cardlab("check", "card")
    whole = cardlab("check", expect=1)
    assert whole.index("card is done") < whole.index("Next to do, in scoring")
    written(tmp_path, module_files(changed("scoring", "total = 0", "total = 1")))
    assert "is done." not in cardlab("check", expect=1)
    written(tmp_path, module_files())
    whole = words(cardlab("check"))
    assert "You have finished all the code of this lab. You have built a whole card game" in whole
    assert "rotections" not in whole


def test_with_stages_the_total_is_this_weeks(cardlab, tmp_path):
    written(tmp_path, module_files(STARTERS | FIRST_WEEK) | {"course.toml": STAGES.format(2999)})
    for said in (cardlab("check"), cardlab("submit")):
        assert "week 1 total 30/30" in words(said)
        assert not re.search(r"/44|to do|[Nn]ot started", said)
    assert "finished the code for week 1. The next stage is week 2: stack" in words(
        cardlab("check")
    )
    written(tmp_path, module_files(FIRST_WEEK))  # Week 2 is done early.
    assert "week 1 total 30/30 week 2 total 14/14 total 44/44" in words(cardlab("check"))


def test_a_straggler_still_sees_last_weeks_total(cardlab, tmp_path):
    done = {"card": REFERENCE["card"]}
    written(tmp_path, module_files(STARTERS | done) | {"course.toml": STAGES.format(2001)})
    said = words(cardlab("check", expect=1))
    assert "week 1 total 10/30 week 2 total 0/14 card is done" in said
