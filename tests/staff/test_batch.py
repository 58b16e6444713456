"""`grade`: its outputs, regrading, interruption and faults."""

import csv
import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from html.parser import HTMLParser

import psutil
import pytest

from autograder.staff.grade import one_student
from support import (
    ROOT,
    SMALL,
    append,
    changed,
    checkout_copy,
    module_files,
    results_in,
    run,
    score_does,
    work_zip,
    written,
)

SATTOLO = changed("twentyone", "randrange(i + 1)", "randrange(i)")
GRADE = ("grade", "class", "--out", "out")
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses fork or POSIX signals")


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "either_route", ["kernel", pytest.param("wasi", marks=pytest.mark.thorough)], indirect=True
)
def test_the_example_class(cardlab, tmp_path, either_route):
    def contents():
        return {p: p.read_bytes() for p in (ROOT / "examples/class").rglob("*") if p.is_file()}

    before = contents()
    printed = cardlab("grade", ROOT / "examples/class", "--out", "out")
    assert contents() == before
    assert "only-one-ace-lowered (2)" in printed
    assert "Protections: " in printed
    alike = {
        s: [each["to"] for each in r["similar"]] for s, r in results_in(tmp_path / "out").items()
    }
    assert {s: others for s, others in alike.items() if others} == {
        "ada-finished": ["eli-one-slip"],
        "eli-one-slip": ["ada-finished"],
    }
    rows = rows_of(tmp_path / "out/grades.csv")
    assert [row["score"] for row in rows.values()] == ["100", "95.25", "94.5", "65", "98.5", "0"]
    assert (rows["bo-zipped"]["scoring"], rows["bo-zipped"]["game"]) == ("9", "18")
    stored = json.loads((tmp_path / "out/results.json").read_bytes())
    check = next(c for c in stored["submissions"][1]["parts"][1]["checks"] if c["message"])
    assert stored["format"] == 1
    assert check["message"] == "get_score([A, A, A]) returned 23; it should be 13."
    assert (check["status"], check["score"], check["max_score"]) == ("failed", 0, 2)


def test_a_regrade_redoes_only_what_changed(cardlab, tmp_path, small_course):
    written(tmp_path / "class", {"a.zip": work_zip(), "b.zip": work_zip()})
    assert "2 hand-ins in" in cardlab(*GRADE)
    assert "(2 unchanged)" in cardlab(*GRADE)
    written(tmp_path / "class", {"b.zip": work_zip(SATTOLO)})
    assert "(1 unchanged)" in cardlab(*GRADE)
    assert results_in(tmp_path / "out")["b"]["score"] == 28.25
    small_course.write_text(f'title = "New"\n{SMALL}')
    assert "(2 unchanged)" in cardlab(*GRADE)
    small_course.write_text(f'seed = "new"\n{SMALL}')
    assert "Graded 2 hand-ins in" in cardlab(*GRADE)
    assert "(2 unchanged)" in cardlab(*GRADE)
    changed_grader = checkout_copy(tmp_path / "copy")
    append(changed_grader / "solutions/checks/test_card.py", "# Changed.")
    printed = run("autograder", "grade", "../class", "--out", "../out", cwd=changed_grader).stdout
    assert "Graded 2 hand-ins in" in printed


def test_another_folders_files_are_not_replaced(cardlab, tmp_path, small_course):
    written(tmp_path, {"class/a.zip": work_zip(), "mine/grades.csv": "x"})
    assert "not ours to replace" in cardlab("grade", "class", "--out", "mine", expect=2)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(
    cardlab, tmp_path, small_course, stop
):
    hangs = work_zip(score_does("while True: pass"))
    written(tmp_path / "class", {"a.zip": work_zip(), "b.zip": hangs, "c.zip": hangs})
    command = [sys.executable, "-m", "autograder", *GRADE, "--jobs", "1"]
    grader = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(tmp_path.glob("out/hand-ins/a/*.json")):
        assert grader.poll() is None
        time.sleep(0.02)
    family = psutil.Process(grader.pid).children(recursive=True)
    grader.send_signal(getattr(signal, stop))
    said = grader.communicate(timeout=60)[1]
    assert b"Traceback" not in said
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert [each for each in alive if each.status() != "zombie"] == []
    assert not (tmp_path / "out/results.json").exists()
    assert "(1 unchanged)" in cardlab(*GRADE)


@posix_only
@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: os._exit(1)])
def test_our_fault_spoils_one_row_and_is_not_kept(cardlab, tmp_path, small_course, fault):
    written(tmp_path / "class", {f"{name}.zip": work_zip() for name in "abcd"})
    real = one_student.grade_submission
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            one_student,
            "grade_submission",
            lambda s, *a: fault() if s.student == "b" else real(s, *a),
        )
        assert "not final" in cardlab(*GRADE, expect=3)
    rows = rows_of(tmp_path / "out/grades.csv").values()
    assert [(row["card"], row["total"]) for row in rows] == [("10", "30"), ("", "")] + [
        ("10", "30")
    ] * 2
    assert "(3 unchanged)" in cardlab(*GRADE)


class Tags(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@posix_only
def test_students_text_stays_text(cardlab, tmp_path, small_course):
    markup = "<img src=x onerror=alert(1)></pre>"
    name = "=cmd|'<img src=x>\x1b[2J"
    work = module_files(score_does(f"raise ValueError({markup!r} + chr(27))"), f"{name}/")
    work |= {f"{name}/answers.md": f"## 1\n{markup}", f"{name}/\x1b[31m<img>.zip": b"junk"}
    written(tmp_path / "class", work | {"CON.zip": work_zip(), "con.zip": work_zip()})
    assert "\x1b" not in cardlab(*GRADE)

    out = tmp_path / "out"
    assert [key[:2] for key in rows_of(out / "grades.csv")] == ["'=", "CO", "co"]
    assert [key[:2] for key in rows_of(out / "marks.csv")] == ["'=", "CO", "co"]
    pages = {path: Tags(path) for path in out.rglob("*.html")}
    assert len({str(path).lower() for path in pages if path.parent.name != "similar"}) == 7
    assert all("img" not in page.tags for page in pages.values())
    quoting = {path.parent.name for path, page in pages.items() if markup in page.text}
    assert quoting == {"feedback", "code", "similar"}
    # Nothing is fetched from elsewhere, and every link leads somewhere.
    links = {path.parent / link.partition("#")[0] for path in pages for link in pages[path].links}
    assert {link.resolve() for link in links if not link.is_dir()} >= set(pages) - {
        out / "index.html"
    }
    assert all(link.exists() for link in links)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("delay", [0.02, 2])
def test_ctrl_c_while_its_processes_are_starting(tmp_path, small_course, delay, guest):
    hangs = work_zip(score_does("sum(iter(int, 1))"))
    written(tmp_path / "class", dict.fromkeys(("a.zip", "b.zip"), hangs))
    grader = subprocess.Popen(
        [sys.executable, "-m", "autograder", *GRADE, "--jobs", "2"],
        cwd=tmp_path,
        env=os.environ | {"CARDLAB_PORTABLE": "1"},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(psutil.Process(grader.pid).children()) < 2:
        assert grader.poll() is None
        time.sleep(0.002)
    time.sleep(delay)
    started = psutil.Process(grader.pid).children(recursive=True)
    os.killpg(grader.pid, signal.SIGINT)
    assert (grader.communicate(timeout=60)[1].count(b"\n"), grader.returncode) == (1, 130)
    left = psutil.wait_procs(started, timeout=2)[1]
    assert [each for each in left if each.status() != "zombie"] == []


@pytest.mark.slow
def test_an_uninstalled_checkout_grades_in_spawned_processes(tmp_path, small_course, guest):
    written(checkout_copy(tmp_path), {"class/a.zip": work_zip(), "class/b.zip": work_zip()})
    # With -S, the installed packages are found but the editable install of this one is not.
    environment = os.environ | {
        "CARDLAB_PORTABLE": "1",
        "PYTHONPATH": sysconfig.get_path("purelib"),
    }
    command = [sys.executable, "-S", "-m", "autograder", *GRADE]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert [result["score"] for result in results_in(tmp_path / "out").values()] == [30, 30]
