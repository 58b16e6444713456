"""What the first release (commit 4f50760) made still works.

first_release/ holds its kit, that kit's `submit` zip and notebooks with the solutions filled in,
a folder that it graded with marks typed in, a course.toml, and its guide to adding a check.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from autograder.wording.results import checks_of
from corpus import BASE
from support import (
    append,
    checkout_copy,
    failures,
    module_files,
    results_in,
    run,
    unzipped,
    written,
)

OLD = Path(__file__).parent / "first_release"
COURSE = ("--course", OLD / "course.toml")


@pytest.fixture
def old_results(tmp_path):
    return results_in(unzipped(OLD / "graded.zip", tmp_path) / "graded")


@pytest.mark.parametrize(("name", "answers"), [("submission.zip", ["1"]), ("notebooks.zip", ["2"])])
def test_its_hand_ins_get_the_same_marks_with_the_same_keys(cardlab, old_results, name, answers):
    result, old = json.loads(cardlab("check", OLD / name, "--json", *COURSE)), old_results["5120"]
    assert (result["score"], result["attention"], list(result["answers"])) == (102, [], answers)
    new_checks = {check["id"]: check for check in checks_of(result)}
    for check in checks_of(old):
        assert check.keys() <= new_checks[check["id"]].keys()


@pytest.mark.slow
@pytest.mark.parametrize("age", ["old", "new"])
@pytest.mark.parametrize("packing", ["folder", "zip"])
def test_a_whole_kit_that_is_handed_in(cardlab, tmp_path, released, age, packing):
    kit = (OLD if age == "old" else released) / "student.zip"
    work = written(unzipped(kit, tmp_path / "work") / "blackjack-lab", module_files(BASE))
    (tmp_path / "class").mkdir()
    if packing == "zip":
        shutil.make_archive(tmp_path / "class/ada", "zip", work.parent)
    else:
        shutil.move(work, tmp_path / "class/ada")
    cardlab("grade", "class", "--out", "out", *COURSE)
    result = results_in(tmp_path / "out")["ada"]
    assert (result["score"], result["notes"], result["attention"]) == (102, [], [])
    assert [name for name in result["checksums"] if "autograder" in name] == []


def test_its_graded_folder_exports_and_regrades_with_the_typed_marks(
    cardlab, tmp_path, old_results
):
    marks = (tmp_path / "graded/marks.csv").read_bytes()
    header = "OrgDefinedId,Last Name,First Name,Lab Points Grade,End-of-Line Indicator\n"
    written(tmp_path, {"book.csv": header + "#1,Quill,Ada,,#\n#2,Marsh,Bo,,#\n"})
    cardlab("export", "graded", "--gradebook", "book.csv", "--column", "Lab", "--provisional")
    filled = (tmp_path / "graded/upload/book.csv").read_text()
    assert filled == header + "#1,Quill,Ada,94.95,#\n#2,Marsh,Bo,94,#\n"
    cardlab("grade", "class", "--out", "graded")
    for student, result in results_in(tmp_path / "graded").items():
        old = old_results[student]
        assert {key: result[key] for key in old} | {"parts": 0, "protections": 0} == old | {
            "parts": 0,
            "protections": 0,
        }
    assert (tmp_path / "graded/marks.csv").read_bytes() == marks
    assert "Clearly argued." in (tmp_path / "graded/feedback/5120.html").read_text("utf-8")


@pytest.mark.slow
def test_its_notebooks_run_on_todays_lesson_module(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    shutil.copy(OLD / "course.toml", unzipped(OLD / "notebooks.zip", tmp_path))
    shown = []
    for name in ("lab.ipynb", "experiment.ipynb"):
        book = nbformat.read(tmp_path / name, 4)
        NotebookClient(book, timeout=300, resources={"metadata": {"path": str(tmp_path)}}).execute()
        shown += [out.get("data", {}) for cell in book.cells for out in cell.get("outputs", [])]
    assert sum(float(data["text/plain"]) for data in shown if "text/plain" in data) == 102
    assert sum("image/png" in data for data in shown) >= 7


def test_its_custom_check_works_once_it_is_moved(tmp_path):
    guide = (OLD / "extending.md").read_text()
    (check,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    checks = checkout_copy(tmp_path) / "solutions/checks"
    append(checks / "test_stack.py", check)
    if "stores-a-copy" not in (checks / "stack.toml").read_text():
        append(checks / "stack.toml", re.findall(r"```toml\n(.*?)```", guide, re.DOTALL)[0])
    copying = "import copy\n" + BASE["stack"].replace("_Node(item,", "_Node(copy.copy(item),")
    written(tmp_path, module_files({"stack": copying}, "work/"))
    printed = run("autograder", "check", "work", "--json", cwd=tmp_path, expect=1).stdout
    assert failures(json.loads(printed))["stack.keeps_the_very_item"]["mistake"] == "stores-a-copy"
