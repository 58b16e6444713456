"""The notebooks in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.assignment.parts import PARTS
from corpus import REFERENCE, STARTERS
from support import FULL_MARKS, changed, module_files, notebook, notebook_files, written

pytestmark = pytest.mark.slow


def executed(folder, name=None, cells=()):
    if name:
        book = nbformat.read(folder / name, 4)
        nbformat.validate(book)
    else:
        sources = ["from autograder.lesson import check", *cells]
        book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    NotebookClient(book, timeout=90, resources={"metadata": {"path": str(folder)}}).execute()
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    return [cell for cell in book.cells if cell.cell_type == "code"]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def shown(cells, kind):
    return [out.data[kind] for cell in cells for out in cell.outputs if kind in out.get("data", {})]


def test_the_solved_notebooks_run_from_top_to_bottom(tmp_path):
    written(tmp_path, notebook_files() | module_files(STARTERS))
    cells = executed(tmp_path, "lab.ipynb")
    assert shown(cells, "text/plain") == [f"{part.points}.0" for part in PARTS.values()]
    assert len(shown(cells, "text/html")) == 5
    assert len(shown(executed(tmp_path, "experiment.ipynb"), "image/png")) == 5


def test_the_starters_run_and_say_what_is_left(tmp_path):
    written(tmp_path, notebook_files(STARTERS) | module_files(STARTERS))
    cells = executed(tmp_path, "lab.ipynb")
    assert shown(cells, "text/plain") == ["0.0"] * len(PARTS)
    assert all("is not started" in printed(c) for c in cells if c.id.startswith("check"))
    assert "Still to do: card," in printed(executed(tmp_path, "experiment.ipynb")[1])


def test_work_in_modules_is_seen_from_the_notebooks(tmp_path):
    written(tmp_path, notebook_files(STARTERS) | module_files())
    assert sum(map(float, shown(executed(tmp_path, "lab.ipynb"), "text/plain"))) == FULL_MARKS


def test_running_a_cell_again_never_leaves_stale_code(tmp_path):
    wrong = changed("card", "return self._rank", "return 2")["card"]
    score = "get_score([Card(9, 0)])"
    cells = executed(
        tmp_path,
        cells=[
            f"%%part card\n{wrong}",
            f"%%part scoring\n{REFERENCE['scoring']}",
            f"{score}, check('scoring')",
            f"%%part card\n{REFERENCE['card']}",
            f"{score}, check('scoring')",
            "%%part card\nclass Card(:",
            "'Card' in globals(), check('card')",
        ],
    )
    first, second, third = shown(cells, "text/plain")
    assert (first[:3], second, third) == ("(2,", "(9, 12.0)", "(False, 0.0)")
    assert "waiting on card" in printed(cells[3])
    assert "the card cell, line 2: class Card(:" in printed(cells[6])


def test_work_in_both_forms_is_pointed_out(tmp_path):
    written(tmp_path, module_files())
    cells = executed(tmp_path, cells=["%%part card\nclass Card: pass", "check('card')"])
    assert "the file is what would be graded" in printed(cells[-1])


@pytest.mark.parametrize("is_saved", [True, False])
def test_check_says_when_the_saved_notebook_differs(tmp_path, is_saved):
    cell = f"# Ada Quill\n%%part card\n{REFERENCE['card']}"
    written(tmp_path, {"lab.ipynb": notebook(cell if is_saved else cell.replace("= value", "= 1"))})
    cells = executed(tmp_path, cells=[cell, "check('card')"])
    assert shown(cells, "text/plain") == ["10.0"]
    assert ("is NOT what you would hand in" in printed(cells[-1])) != is_saved


def test_trial_lines_that_never_end_hold_up_no_other_cell(tmp_path):
    card = f"%%part card\n{REFERENCE['card']}\nwhile True: pass\n"
    scoring = f"%%part scoring\n{REFERENCE['scoring']}"
    cells = executed(tmp_path, cells=[card, scoring, "get_score([Card(9, 0)])"])
    assert "while True: pass\n  did not finish, so it was stopped" in printed(cells[1])
    assert (printed(cells[2]), shown(cells, "text/plain")) == ("", ["9"])


def test_the_notebook_shows_the_line_and_the_trace(tmp_path):
    slip = changed("card", "self._face_up = value", "_face_up = value")["card"]
    cells = executed(tmp_path, cells=[f"%%part card\n{slip}", "check('card')", "trace('card')"])
    assert ": _face_up = value\n  One small" in printed(cells[2])
    assert 'trace("card")' in printed(cells[2])
    assert "| _face_up = value" in printed(cells[3])
