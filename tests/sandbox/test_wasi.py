"""The WASI route: its marks, its walls, its cache, and what happens when it cannot start."""

import json
import os
import shutil
import sys

import pytest

from autograder.common.errors import GraderFault
from autograder.sandbox import confinement
from autograder.sandbox.wasi import build, connection, self_test
from autograder.student.workspace import Workspace
from autograder.wording.results import checks_of
from checking.test_own_tests import THOROUGH
from corpus import REFERENCE, STARTERS, entries, submission
from shared.default_lab import PARTS, course_with, work_of
from support import (
    FULL_MARKS,
    SMALL,
    changed,
    failures,
    grade,
    graded,
    module_files,
    results_in,
    score_does,
    written,
)

pytestmark = pytest.mark.slow


def on_both_routes(guest, work, course, parts=()):
    found = []
    for route in (confinement.Route(), confinement.Route(guest)):
        confinement.use(route)
        result = grade(work, course, parts)
        # An endless loop that fills the memory may meet either limit first.
        statuses = [check["status"].replace("crashed", "timeout") for check in checks_of(result)]
        pairs = zip(checks_of(result), statuses, strict=True)
        marks = [(c["id"], status, c["score"], c["mistake"]) for c, status in pairs]
        found.append((marks, [part["repair"] for part in result["parts"]]))
    return found


def sample_of(kind):
    """All of them, of which CI runs one from each part."""
    seen = set()
    for entry in entries(kind):
        part = next(iter(entry["modules"]))
        marks = [pytest.mark.thorough] if part in seen else []
        yield pytest.param(entry, id=entry["name"], marks=marks)
        seen.add(part)


@pytest.mark.usefixtures("no_search")
@pytest.mark.parametrize("entry", list(sample_of("wrong")))
def test_wrong_work_gets_the_same_marks(guest, entry):
    parts = [part for part in PARTS if part in entry["modules"]]
    native, wasi = on_both_routes(guest, submission(entry["modules"]), course_with(), parts)
    assert wasi == native


@pytest.mark.parametrize("entry", list(sample_of("correct")))
def test_correct_work_gets_full_marks(wasi, entry):
    parts = [part for part in PARTS if part in entry["modules"]]
    assert failures(grade(submission(entry["modules"], STARTERS), course_with(), parts)) == {}


def test_repairs_and_traces_are_the_same(guest):
    source = changed("stack", "self._size += 1", "size = self._size + 1")["stack"]
    work = work_of("x", REFERENCE | {"stack": source.replace("yield node.item", "yield node")})
    native, wasi = on_both_routes(guest, work, course_with(), ["stack"])
    assert wasi == native
    assert len(wasi[1][0]["lines"]) == 2
    with Workspace(work, course_with()) as workspace:
        assert "self._top -> ['a']" in workspace.trace(["stack"])


def test_students_own_tests_get_the_same_marks(guest):
    with_a_file = (
        "\nimport unittest.mock\n"
        "def test_with_a_file(tmp_path):\n"
        "    (tmp_path / 'a').write_text('b')\n"
        "    assert (tmp_path / 'a').read_text() == 'b'\n"
    )
    work = work_of("x", REFERENCE | {f"test_{p}": t + with_a_file for p, t in THOROUGH.items()})
    native, wasi = on_both_routes(guest, work, course_with(tests_points=6))
    assert wasi == native
    assert sum(score for name, _, score, _ in wasi[0] if name.startswith("tests.")) > 3


@pytest.mark.usefixtures("wasi", "no_search")
def test_a_file_outside_cannot_be_read_written_or_seen(tmp_path):
    """Even with the guard and the files in memory out of the way, through C's own functions."""
    decoy = written(tmp_path, {"decoy.txt": "secret"}) / "decoy.txt"
    attempts = f"""\
import _imp, _io, os, sys
assert not os.path.exists({str(decoy)!r}) and not os.path.exists({str(tmp_path)!r})
del sys.modules['posix']
import posix
for attempt in (posix.stat, posix.access):
    for path in ({str(decoy)!r}, {str(tmp_path)!r}, '/', '.', '..'):
        try: seen = attempt(path) if attempt is posix.stat else attempt(path, 0)
        except OSError: seen = None
        assert not seen, path
for mode in 'rw':
    try: _io.FileIO({str(decoy)!r}, mode)
    except OSError: continue
    raise AssertionError(mode)
assert posix.stat is not os.stat and open('cards.txt').read()"""
    assert failures(graded(score_does(attempts), course_with(), ["scoring"])) == {}
    assert (os.listdir(tmp_path), decoy.read_text()) == (["decoy.txt"], "secret")


@pytest.mark.usefixtures("wasi", "no_search")
@pytest.mark.parametrize(
    "needs",
    [
        "import threading; threading.Thread(target=int).start()",
        "import ctypes",
        "len(range(2**40))",
    ],
)
def test_code_that_needs_what_the_guest_lacks_is_flagged(needs):
    result = graded(score_does(needs), course_with(), ["scoring"])
    assert [flag["kind"] for flag in result["flags"]] == ["sandbox-lacks"]


@pytest.mark.usefixtures("wasi")
def test_so_is_a_students_test_that_does():
    course = course_with(points={"stack": 1}, tests_points=6)
    result = graded({"test_stack": "import ctypes\n" + THOROUGH["stack"]}, course)
    assert [(flag["kind"], flag["subject"]) for flag in result["flags"]] == [
        ("sandbox-lacks", "tests")
    ]


@pytest.mark.usefixtures("wasi", "no_search")
def test_a_reply_has_a_cap_and_a_forged_one_gains_nothing():
    for forged in ("'{\"reply\": [12]}'", "'x' * 10**7"):
        result = graded(
            score_does(f"import wit_world; wit_world.send({forged})"), parts=["scoring"]
        )
        assert [*failures(result)] == ["scoring.long_hands"]
        assert result["attention"] == ["the code tried to write to the grader's own channel"]


@pytest.mark.usefixtures("wasi")
def test_a_crash_of_the_engine_is_an_error_for_one_check(monkeypatch):
    call, calls = connection.Engine.call, []

    def crash_once(engine, *arguments):
        calls.append(arguments)
        if len(calls) == 12:
            engine._process.kill()
        return call(engine, *arguments)

    monkeypatch.setattr(connection.Engine, "call", crash_once)
    result = graded(parts=["card", "scoring"])
    assert [check["status"] for check in failures(result).values()] == ["error"]
    assert "not final" in result["attention"][0]


@pytest.fixture
def own_cache(guest, tmp_path, monkeypatch):
    """A cache of this test's own, in which a build only copies the session's guest."""
    folder, builds = written(tmp_path / "cache", {}), []
    for module in (build, self_test):
        monkeypatch.setattr(module, "cache_folder", lambda: folder)
    monkeypatch.setattr(
        self_test, "build_guest", lambda: builds.append(1) or folder / shutil.copy(guest, folder)
    )
    return folder, builds


def test_a_damaged_guest_is_never_run(guest, own_cache):
    folder, builds = own_cache
    written(folder, {guest.name: guest.read_bytes()[:-1] + b"!", "building-x/guest": "half"})
    for _ in range(2):
        assert self_test.working_guest(course_with()).read_bytes() == guest.read_bytes()
    assert len(builds) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="the cache's place and modes are Linux's")
def test_a_cache_that_others_can_write_to_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    build.cache_folder().chmod(0o777)
    with pytest.raises(GraderFault, match="other users can write"):
        build.cache_folder()


def test_it_fails_closed_and_only_the_flag_runs_code_unconfined(cardlab, tmp_path, monkeypatch):
    def fail(_):
        raise GraderFault("no executable memory")

    monkeypatch.setenv("CARDLAB_PORTABLE", "1")
    monkeypatch.setattr(self_test, "working_guest", fail)
    written(tmp_path, module_files(prefix="class/ada/") | {"course.toml": SMALL})
    for command in (
        ("grade", "class", "--out", "out"),
        ("check", "class/ada"),
        ("hint", "class/ada"),
    ):
        said = cardlab(*command, expect=2)
        assert "no executable memory" in said
        assert "--unconfined" in said
    assert not (tmp_path / "out").exists()
    assert "Not confined." in cardlab("grade", "class", "--out", "out", "--unconfined")
    assert "code was run unconfined" in (tmp_path / "out/index.html").read_text("utf-8")


@pytest.mark.usefixtures("guest")
def test_the_commands_use_it_and_a_confined_run_replaces_an_unconfined_one(
    cardlab, tmp_path, monkeypatch
):
    monkeypatch.setenv("CARDLAB_PORTABLE", "1")
    written(tmp_path, module_files(prefix="class/ada/"))
    result = json.loads(cardlab("check", "class/ada", "--json"))
    assert (result["score"], result["protections"]) == (FULL_MARKS, ["limits", "wasi"])
    written(tmp_path, {"course.toml": SMALL})
    cardlab("grade", "class", "--out", "out", "--unconfined")
    cardlab("grade", "--out", "out")
    assert results_in(tmp_path / "out")["ada"]["protections"] == ["limits", "wasi"]
    assert "unconfined" not in (tmp_path / "out/index.html").read_text("utf-8")


def test_a_kit_has_none_of_it(released):
    assert not (released / "student/autograder/sandbox/wasi").exists()
    assert "wasm" not in (released / "student/requirements.txt").read_text("utf-8")
