"""Windows CPython under Wine, against this machine's own Python. `make test-windows` runs these."""

import json
import os
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.wording.results import checks_of
from shared.marking_page import marking_page
from support import (
    FULL_MARKS,
    ROOT,
    checkout_copy,
    module_files,
    results_in,
    run,
    score_does,
    written,
)

WINDOWS = os.environ.get("CARDLAB_WINDOWS_PYTHON")
pytestmark = pytest.mark.skipif(not WINDOWS, reason="run `make test-windows`")


def on_windows(*arguments, cwd):
    return run("autograder", *arguments, cwd=cwd, python=WINDOWS, input="").stdout


def test_finished_work_gets_full_marks_twenty_times_running(released, tmp_path):
    with zipfile.ZipFile(released / "student.zip") as archive:
        archive.extractall(tmp_path)
    kit = written(tmp_path / "blackjack-lab", module_files())
    marks = [json.loads(on_windows("check", "--json", cwd=kit))["score"] for _ in range(20)]
    assert marks == [FULL_MARKS] * 20
    assert "All checks pass" in on_windows("check", cwd=kit)
    assert f"{FULL_MARKS}/{FULL_MARKS}" in on_windows("submit", cwd=kit)


def test_release_makes_the_same_files(released, tmp_path):
    shutil.copy(released.parent / "course-seed.toml", checkout_copy(tmp_path))
    on_windows("release", "--out", "out", cwd=tmp_path)
    for name in ("student.zip", "gradescope.zip"):
        with zipfile.ZipFile(tmp_path / "out" / name) as a, zipfile.ZipFile(released / name) as b:
            assert {n: a.read(n) for n in a.namelist()} == {n: b.read(n) for n in b.namelist()}


def test_grade_and_export_give_the_same_results(tmp_path):
    """From a checkout that is not installed. The class includes code that hangs and that waits."""
    examples = ROOT / "examples/class"
    files = {
        f"class/{p.relative_to(examples)}": p.read_bytes()
        for p in examples.rglob("*")
        if p.is_file()
    }
    waits = score_does("import threading\nthreading.Event().wait()")
    files |= module_files(waits, "class/\u738b\u82b3/")
    book = "Student,ID,SIS Login ID,Section,Lab (1)\n\u738b\u82b3,1,,A,\nBo,2,bo-zipped,A,\n"
    written(checkout_copy(tmp_path), files | {"book.csv": book})
    for out, command in (
        ("win", on_windows),
        ("linux", lambda *a, cwd: run("autograder", *a, cwd=cwd)),
    ):
        command("grade", "class", "--out", out, cwd=tmp_path)
        written(tmp_path / out, {"marks.csv": "student,q1\n\u738b\u82b3,4.5\n"})
        command("export", out, "--gradebook", "book.csv", "--provisional", cwd=tmp_path)
    for name in ("grades.csv", "marks.csv", "upload/book.csv"):
        assert (tmp_path / "win" / name).read_bytes() == (tmp_path / "linux" / name).read_bytes()
    windows, linux = (results_in(tmp_path / out) for out in ("win", "linux"))
    assert {tuple(result["protections"]) for result in windows.values()} == {("limits", "wasi"), ()}
    for student, result in linux.items():  # Python's own error messages differ by its version.
        assert marks_of(windows[student]) == marks_of(result)


def marks_of(result):
    checks = [(c["id"], c["status"], c["score"], c["mistake"]) for c in checks_of(result)]
    return checks, [part["repair"] for part in result["parts"]], result["attention"]


def test_a_mark_from_the_page_survives_a_kill(tmp_path, context):
    answers = {"class/ada/answers.md": "## 1.\nCaf\xe9 \u738b.\n"}
    course = {"course.toml": "[points]\nwritten = 5\n"}
    written(checkout_copy(tmp_path), module_files(None, "class/ada/") | answers | course)
    on_windows("grade", "class", "--out", "out", cwd=tmp_path)
    with marking_page("out", WINDOWS, tmp_path) as address:
        page = context.new_page()
        page.goto(address)
        expect(page.locator(".answer")).to_have_text("Caf\xe9 \u738b.")
        page.keyboard.press("1")
        expect(page.locator("#mark")).to_have_text("2 / 5")
    on_windows("grade", "class", "--out", "out", cwd=tmp_path)
    assert results_in(tmp_path / "out")["ada"]["written"]["1"] == 2
