"""Endless loops are recognised without a clock, and long loops that do end are left alone."""

import pytest

from autograder.assignment.course import Limits
from autograder.sandbox import meter
from shared.default_lab import course_with
from support import changed, failures, graded, score_does, scores

# With limits this high, only a count or a repeated state can stop a loop before the test fails.
PATIENT = course_with(limits=Limits(cpu_seconds=1000, submission_seconds=1000), slip_credit=0)


@pytest.fixture
def no_long_waits(monkeypatch):
    measure = meter.Meter.exceeded

    def exceeded(self):
        assert self.spent < 20, "the loop was not recognised"
        return measure(self)

    monkeypatch.setattr(meter.Meter, "exceeded", exceeded)


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "at = count = 0\nwhile at < len(hand): count += at + 1",
        "at, seen = 0, []\nwhile at < 3: seen.append(at)",
        "at = 0\nwhile at != 60: at = (at + 1) % 52",
        "card = hand[0]\nwhile card.get_rank() > 0: card.set_face_up(not card.is_face_up())",
        "while True:\n    try:\n        while 1: pass\n    except BaseException:\n        pass",
    ],
)
def test_a_state_that_repeats_is_a_timeout_at_that_loop(loop, no_long_waits):
    (failure,) = failures(graded(score_does(loop), PATIENT, ["scoring"])).values()
    assert (failure["status"], failure["mistake"]) == ("timeout", "endless-loop")


@pytest.mark.parametrize(
    "loop",
    [
        "at = 0\nwhile at < 300_000: at += 1",
        "rest = iter(range(50_000))\nwhile next(rest, None) is not None: pass",
        "import random\nwhile random.random() > 1 / 40_000: pass",
        "import time\nend = time.process_time() + 0.05\nwhile time.process_time() < end: pass",
        "rest = [0] * 50_000\ntry:\n    while True: rest.pop()\nexcept IndexError: pass",
        "seen = []\nsame = seen\nwhile len(same) < 50_000: seen.append(0)",
        "n = 0\ndef is_done(): return n > 50_000\nwhile not is_done(): n += 1",
        "class Box: n = 0\ndef step(): Box.n += 1; return Box.n\nwhile step() < 50_000: pass",
        "def ones():\n    while True: yield 1\nsum(n for n, _ in zip(ones(), range(50_000)))",
    ],
)
def test_a_long_loop_that_ends_costs_nothing(loop):
    assert failures(graded(score_does(loop), course_with(), ["scoring"])) == {}


def test_after_a_hang_loops_are_counted(monkeypatch):
    causes, measure = [], meter.Meter.exceeded
    monkeypatch.setattr(meter.Meter, "exceeded", lambda m: causes.append(measure(m)) or causes[-1])
    counts_up = "    n = 0\n    while n >= 0: n += 1\n    total = 0\n"
    course = course_with(limits=Limits(cpu_seconds=0.5), slip_credit=0)
    result = graded(changed("scoring", "    total = 0\n", counts_up), course, ["scoring"])
    assert len(failures(result)) > 5
    assert causes.count("cpu") == 1


def test_slow_code_keeps_the_credit_for_a_missing_colon():
    slow = score_does("at = 0\nwhile at < 1_500_000: at += 1")["scoring"]
    slip = {"scoring": slow.replace("for card in hand:", "for card in hand")}
    assert scores(graded(slip, course_with(), ["scoring"])) == {"scoring": 6}
