"""The same work gets the same mark on a busy machine. CARDLAB_TEST_GRADINGS sets how often."""

import os
import subprocess
import sys

import pytest

from autograder.wording.results import checks_of
from shared.default_lab import course_with
from support import changed, graded

GRADINGS = int(os.environ.get("CARDLAB_TEST_GRADINGS", "1"))
WALK = (
    "        node = self._top\n        while node is not None:\n"
    "            yield node.item\n            node = node.below\n"
)
SLOW_WALK = "        for at in range(1, len(self) + 1):\n            yield self.get_at(at)\n"
SLOW = changed("stack", WALK, SLOW_WALK)["stack"]
WORK = {
    "stack": SLOW.replace("def peek(self) -> Any:", "def peek(self)"),
    **changed("card", "self._face_up = value", "while True: pass"),
    **changed("scoring", "    total = 0\n", "    total = 0\n    while total >= 0: total += 1\n"),
    **changed("twentyone", "(i + 1)", "(i)"),
}


def marks():
    result = graded(WORK, course_with(), list(WORK))
    return [(check["id"], check["status"], check["score"]) for check in checks_of(result)]


@pytest.mark.slow
def test_slow_faulty_and_endless_work_gets_the_same_marks_every_time():
    calm = marks()
    assert sum(score for name, _, score in calm if name.startswith("stack.")) == pytest.approx(7)
    command = [sys.executable, "-c", "while True: pass"]
    busy = [subprocess.Popen(command) for _ in range(os.cpu_count() or 1)]
    try:
        for _ in range(GRADINGS):
            assert marks() == calm
    finally:
        for process in busy:
            process.kill()
            process.wait()
