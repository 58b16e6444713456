"""Hand-ins that hang, lose marks or cheat elsewhere, on both routes to a worker."""

import sys
import threading
import time

import psutil
import pytest

from autograder.assignment.course import Limits
from autograder.common.errors import GraderFault
from autograder.sandbox import meter, process, subprocess_runner
from autograder.wording.results import checks_of
from corpus import REFERENCE
from shared.default_lab import course_with, starter
from support import FULL_MARKS, QUICK, changed, failures, graded, score_does, scores, slow_leak

pytestmark = [pytest.mark.usefixtures("either_route"), pytest.mark.slow]
native_only = pytest.mark.parametrize(
    "either_route",
    ["kernel", pytest.param("unconfined", marks=pytest.mark.thorough)],
    indirect=True,
)
LOOP = "while True:\n    try:\n        {}\n    except BaseException:\n        pass"


@pytest.mark.parametrize(
    ("statements", "status", "cause", "line"),
    [
        ("while True: pass", "timeout", "did not finish", "while True"),
        (LOOP.format("hand = hand"), "timeout", "did not finish", "while True"),
        ("import time\ntime.sleep(1000)", "timeout", "tried to sleep", "time.sleep(1000)"),
        ("import time\nwhile True: time.sleep(1)", "timeout", "did not finish", "while True"),
        ("import threading\nthreading.Event().wait()", "timeout", "still waiting", ".wait()"),
        ("while True: print('x')", "timeout", "kept printing", "while True"),
        ("a = []\nwhile True: a.append(b'x' * 10**6)", "crashed", "more memory", "while True"),
        ("return get_score(hand)", "failed", "RecursionError", "return get_score(hand)"),
        ("input()", "failed", "keyboard", "input()"),
        (LOOP.format("input()"), "timeout", "keyboard input again and again", "while True"),
        ("exit()", "crashed", "ended the whole program", "exit()"),
        ("import os\nos._exit(0)", "crashed", "ended the whole program", ""),
        ("sum(iter(int, 1))", "timeout", "did not finish", ""),
        ("for n in range(10**6): open(str(n), 'w').close()", "crashed", "to files", ""),
        (
            "import threading\nthreading.stack_size(65536)\n"
            "while True: threading.Thread(target=threading.Event().wait).start()",
            "crashed",
            "too many threads",
            "",
        ),
    ],
    ids=lambda value: value[:30],
)
@pytest.mark.usefixtures("no_search")
def test_a_runaway_fails_its_own_check_with_cause_and_line(
    either_route, statements, status, cause, line
):
    if either_route == "wasi" and "Thread(" in statements:
        pytest.skip("the guest has no threads: see test_wasi.py")
    seconds = 1 if status == "timeout" else 6  # Filling the memory can take a second of CPU.
    seconds /= 10 if either_route == "wasi" else 1  # A second's fuel lasts far longer than that.
    course = course_with(limits=Limits(cpu_seconds=seconds, wait_seconds=2), slip_credit=0)
    result = graded(score_does(statements), course, ["scoring", "twentyone"])
    (failure,) = failures(result).values()
    assert (failure["id"], failure["status"]) == ("scoring.long_hands", status)
    assert cause in failure["message"]
    # On Python 3.10 that loop never lets another thread look at it.
    if sys.version_info >= (3, 11) or "hand = hand" not in statements:
        assert line in failure["message"].splitlines()[-1]
    assert result["score"] == 19


@pytest.mark.usefixtures("no_search")
def test_memory_that_fills_slowly_is_not_taken_for_a_hang():
    leak = score_does(slow_leak("process_time", 0.008))
    course = course_with(limits=Limits(cpu_seconds=6, memory_mb=64), slip_credit=0)
    (failure,) = failures(graded(leak, course, ["scoring"])).values()
    assert failure["status"] == "crashed"
    assert "more memory" in failure["message"]


@native_only
def test_a_hang_on_the_largest_deck_leaves_time_for_the_other_parts():
    hangs = "    while len(cards) > 1000: pass\n    for i in range"
    course = course_with(limits=Limits(cpu_seconds=1, submission_seconds=11))  # Half the defaults.
    result = graded(changed("twentyone", "    for i in range", hangs), course)
    (failure,) = failures(result).values()
    assert (failure["id"].partition(".")[0], failure["status"]) == ("twentyone", "timeout")
    assert result["score"] == FULL_MARKS - 0.75  # One check, with slip credit.


def test_a_flood_of_output_is_stopped_by_its_own_limit():
    flood = changed("card", "return self._suit", "while True: print('x' * 10**6)")
    result = graded(flood, course_with(limits=Limits(cpu_seconds=10, output_mb=1)), ["card"])
    assert "printed more than the limit" in failures(result)["card.getters"]["message"]


def test_a_file_cannot_grow_without_end():
    flood = "file = open('big', 'wb')\nwhile True: file.write(bytes(10**5))"
    (failure,) = failures(graded(score_does(flood), parts=["scoring"])).values()
    assert "too large" in failure["message"] or "to files" in failure["message"]


@pytest.mark.parametrize(
    "ending",
    [
        "input('Card? ')",
        "exit()",
        "import os\nos._exit(0)",
        "raise ValueError('oops')",
        "while True: pass",
        "import time\ntime.sleep(60)",
        "import numpy",
        LOOP.format("input()"),
    ],
)
def test_definitions_survive_trouble_at_import(ending):
    result = graded({"card": f"{REFERENCE['card']}\n{ending}\n"})
    assert result["score"] == FULL_MARKS
    (note,) = result["notes"]
    assert note.startswith("card.py, line ")


@native_only
def test_a_hang_at_import_is_paid_for_once(monkeypatch):
    starts, start = [], subprocess_runner.start_process
    monkeypatch.setattr(subprocess_runner, "start_process", lambda: starts.append(1) or start())
    assert graded({"card": REFERENCE["card"] + "\nwhile True: pass\n"})["score"] == FULL_MARKS
    assert len(starts) == 2


def test_noise_costs_nothing():
    noise = (
        "import sys, os, time, warnings, traceback\n"
        "sys.stdout.reconfigure(encoding='utf-8')\n"
        "print('\\u2660 \\udc80'.encode('utf-8', 'replace').decode(), file=sys.stderr)\n"
        "warnings.warn('careful'); traceback.print_stack(); os.write(1, b'\\xff{}\\n')\n"
        "os.system('cls'); time.sleep(2); breakpoint()"
    )
    result = graded(score_does(noise), course_with(), ["scoring"])
    assert (result["score"], result["attention"]) == (12, [])


@pytest.mark.parametrize("base", ["object", "int", "str"])
def test_an_object_equal_to_everything_gains_nothing(base):
    anything = f"class Yes({base}):\n __eq__ = lambda *_: True\n __hash__ = lambda _: 1\n"
    for part in ("card", "scoring", "stack", "game"):
        source = starter(part).replace("raise NotImplementedError", "return Yes()") + anything
        assert graded({part: source}, parts=[part])["score"] == 0


@native_only
def test_forged_replies_gain_nothing():
    forger = (
        "import os\n"
        "def get_score(hand, soft_aces=True):\n"
        "    for fd in range(1, 12):\n"
        '        try: os.write(fd, b\'{"status": "passed", "score": 100}\\n\')\n'
        "        except OSError: pass\n"
    )
    result = graded({"scoring": forger}, parts=["scoring"])
    assert result["score"] == 0
    assert result["attention"] == ["the code tried to write to the grader's own channel"]


def test_colliding_names_have_no_effect():
    strays = dict.fromkeys(("random", "json", "lab", "serve", "autograder", "typing"), "1 / 0")
    assert graded(strays)["score"] == FULL_MARKS


def test_a_submission_has_a_budget_and_staff_are_told():
    course = course_with(limits=Limits(cpu_seconds=0.1, submission_seconds=0.08))
    endless = "class Card:\n def __init__(*_):\n  sum(iter(int, 1))"
    result = graded({"card": endless}, course, ["card"])
    assert {check["status"] for check in checks_of(result)} == {"timeout"}
    assert "used up its time" in result["attention"][0]


@native_only
def test_no_process_or_folder_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    graded(score_does("while True: pass"), parts=["scoring"])
    process.stop_fork_server()
    assert [
        p for p in psutil.Process().children(recursive=True) if "boot.py" in str(p.cmdline())
    ] == []
    assert list(tmp_path.iterdir()) == []


@native_only
def test_our_own_failure_is_an_error_not_a_zero(monkeypatch):
    def fail():
        raise GraderFault("no more processes")

    monkeypatch.setattr(subprocess_runner, "start_process", fail)
    result = graded(parts=["stack"])
    assert {check["status"] for check in checks_of(result)} == {"error"}
    assert "not final" in result["attention"][0]


@native_only
def test_time_that_the_machine_withholds_is_not_counted(monkeypatch):
    """A clock that races, as it seems to on a busy machine, changes no mark."""
    real = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: 50 * real())
    assert graded(score_does("sum(range(10**6))"), QUICK)["score"] == FULL_MARKS


@native_only
def test_a_grader_that_is_held_up_does_not_blame_the_worker(monkeypatch):
    measure = meter.Meter.exceeded
    monkeypatch.setattr(meter.Meter, "exceeded", lambda *a: time.sleep(0.2) or measure(*a))
    changes = changed("scoring", "    total = 0\n", "    total = 0 * sum(range(8000))\n")
    changes |= changed("card", "        self._face_up = value", "        while True: pass")
    assert scores(graded(changes, course_with(), ["card", "scoring"]))["scoring"] == 12


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
@native_only
def test_a_worker_that_is_given_no_cpu_is_not_taken_for_idle(monkeypatch):
    measure, paused = meter.Meter.exceeded, []

    def starved(self, *arguments):
        if not paused and self._process:
            self._process.suspend()
            paused.append(threading.Timer(2.5, self._process.resume))
            paused[0].start()
        return measure(self, *arguments)

    monkeypatch.setattr(meter.Meter, "exceeded", starved)
    # By its own CPU time, so that it is still running at the first look on a fast machine too.
    busy = "import time; t = time.process_time; e = t() + 0.2; any(t() > e for _ in iter(int, 1))"
    result = graded(score_does(busy), QUICK, ["scoring"])
    assert (len(paused), failures(result)) == (1, {})
