"""The notebooks in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.staff.release.lessons import lesson_data, lessons
from corpus import REFERENCE, STARTERS
from shared.default_lab import LAB, PARTS, course_with, example_test
from support import FULL_MARKS, ROOT, changed, module_files, notebook, notebook_files, written

pytestmark = pytest.mark.slow


def executed(folder, name=None, cells=(), **options):
    if name:
        written(folder, lesson_data(LAB, lessons(course_with(), "notebook", "")))
        book = nbformat.read(folder / name, 4)
        nbformat.validate(book)
    else:
        sources = ["from autograder.lesson import check", *cells]
        book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    NotebookClient(
        book, timeout=90, resources={"metadata": {"path": str(folder)}}, **options
    ).execute()
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    return [cell for cell in book.cells if cell.cell_type == "code"]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def shown(cells, kind):
    return [out.data[kind] for cell in cells for out in cell.outputs if kind in out.get("data", {})]


def test_the_solved_notebooks_run_from_top_to_bottom(tmp_path):
    written(tmp_path, notebook_files() | module_files(STARTERS))
    cells = executed(tmp_path, "lab.ipynb")
    assert shown(cells, "text/plain") == [
        f"{n}.0" for n in (*course_with().points.values(), FULL_MARKS)
    ]
    assert len(shown(cells, "image/png")) == 5
    assert len(shown(executed(tmp_path, "experiment.ipynb"), "image/png")) == 7


def test_the_starters_run_and_say_what_is_left(tmp_path):
    written(tmp_path, notebook_files(STARTERS) | module_files(STARTERS))
    cells = executed(tmp_path, "lab.ipynb")
    assert shown(cells, "text/plain") == ["0.0"] * (len(PARTS) + 1)
    assert all("is not started" in printed(c) for c in cells if c.id.startswith("check"))
    assert "Still to do: card," in printed(executed(tmp_path, "experiment.ipynb")[1])


def test_work_in_modules_is_seen_from_the_notebooks(tmp_path):
    written(tmp_path, notebook_files(STARTERS) | module_files())
    *parts, total = map(float, shown(executed(tmp_path, "lab.ipynb"), "text/plain"))
    assert sum(parts) == total == FULL_MARKS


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


def test_a_helper_cell_can_be_tried_before_any_part_imports_it(tmp_path):
    trial = "from blackjack import tools\ntools.SIZE"
    cells = ["%%part tools\nSIZE = 1", trial, "%%part tools\nSIZE = 2", trial, "%%part tools\nif"]
    cells = executed(tmp_path, cells=cells)
    assert shown(cells, "text/plain") == ["1", "2"]
    assert "the tools cell, line 2: if" in printed(cells[-1])


def test_work_in_both_forms_is_pointed_out(tmp_path):
    written(tmp_path, module_files())
    cells = executed(tmp_path, cells=["%%part card\nclass Card: pass", "check('card')"])
    assert "we would grade the file" in printed(cells[-1])


@pytest.mark.parametrize("is_saved", [True, False])
def test_check_says_when_the_saved_notebook_differs(tmp_path, is_saved):
    cell = f"# Ada Quill\n%%part card\n{REFERENCE['card']}"
    written(tmp_path, {"lab.ipynb": notebook(cell if is_saved else cell.replace("= value", "= 1"))})
    cells = executed(tmp_path, cells=[cell, "check('card')"])
    assert shown(cells, "text/plain") == ["10.0"]
    assert ("is not yet what you would hand in" in printed(cells[-1])) != is_saved


def test_trial_lines_that_never_end_hold_up_no_other_cell(tmp_path):
    card = f"%%part card\n{REFERENCE['card']}\nwhile True: pass\n"
    scoring = f"%%part scoring\n{REFERENCE['scoring']}"
    cells = executed(tmp_path, cells=[card, scoring, "get_score([Card(9, 0)])"])
    assert "while True: pass\n  did not finish, so it was stopped" in printed(cells[1])
    assert (printed(cells[2]), shown(cells, "text/plain")) == ("", ["9"])


def test_the_notebook_shows_the_line_and_the_trace(tmp_path):
    slip = changed("card", "self._face_up = value", "_face_up = value")["card"]
    cells = executed(tmp_path, cells=[f"%%part card\n{slip}", "check('card')", "trace('card')"])
    assert ": _face_up = value\n  This line makes a local" in printed(cells[2])
    assert 'trace("card")' in printed(cells[2])
    assert "| _face_up = value" in printed(cells[3])


def test_check_and_hint_need_no_argument_and_run_all_uses_up_no_hints(tmp_path):
    cells = ["from autograder.lesson import *", f"%%part card\n{REFERENCE['card']}", "check()"]
    cells += ["hint()", "1", "hint()", "hint()"]
    *_, total, first, _, second, third = executed(tmp_path, cells=cells)
    assert f"10/{FULL_MARKS}" in printed(total)
    assert printed(first) == printed(second)
    assert "Hint 1 of 3 for get_score" in printed(second)
    assert "Hint 2 of 3" in printed(third).replace(printed(second)[:50], "")
    assert "Hint 2" not in printed(second)


def test_a_wrong_argument_gets_a_sentence(tmp_path):
    calls = {
        "check(3)": "needs text in quotes, and was given 3",
        "check('crad')": "Did you mean card?",
        "hint('card', 'AB', 2)": "too many arguments",
        "trace(print)": "was given print",
        "restore()": "or too few",
        "show_hand(['A'])": 'show_hand("A 5 8")',
        "show_two_stacks('6')": "for size",
        "plot_landings('simple')": "for rows",
        "compare_outcomes(gams=3)": "Did you mean games?",
        "plot_return(packs='2')": "for packs",
    }
    cells = executed(tmp_path, cells=["from autograder.lesson import *", *calls])
    for cell, said in zip(cells[2:], calls.values(), strict=True):
        assert said in printed(cell)
    _, unquoted, other = executed(tmp_path, cells=["check(card)", "nope"], allow_errors=True)
    assert [output.output_type for output in unquoted.outputs] == ["stream"]
    assert 'needs quotes: "card"' in printed(unquoted)
    assert other.outputs[0].ename == "NameError"


def test_a_traceback_says_that_the_file_is_a_cell(tmp_path):
    part = "%%part scoring\ndef get_score(hand):\n    return 1 / 0"
    *_, own, other = executed(tmp_path, cells=[part, "get_score([])", "1 / 0"], allow_errors=True)
    assert own.outputs[0].ename == other.outputs[0].ename == "ZeroDivisionError"
    assert "blackjack/scoring.py here means your scoring cell" in printed(own)
    assert len(other.outputs) == 1


def test_warm_ups_and_tests_answer_when_their_cells_are_run(tmp_path):
    warm_up = "%%warmup hours\ndef whole_hours(minutes):\n    return minutes {} 60"
    tests = f"%%part test_stack\n{example_test('stack')}def test_mine(): assert not Stack()"
    cells = [
        warm_up.format("/"),
        warm_up.format("//"),
        tests,
        f"%%part stack\n{REFERENCE['stack']}",
    ]
    _, wrong, right, early, _, late = executed(tmp_path, cells=[*cells, tests])
    assert "Look at the cell, line 3: return minutes / 60" in printed(wrong)
    assert "That is right" in printed(right)
    assert "once every check of stack passes" in printed(early)
    assert "Your tests catch" in printed(late)


def test_stop_during_a_check_shows_no_traceback(tmp_path):
    stop = (
        "from autograder.student.workspace import Workspace\n"
        "def stop(*_): raise KeyboardInterrupt\n"
        "Workspace.check = stop"
    )
    *_, stopped = executed(tmp_path, cells=[stop, "check()"], allow_errors=True)
    assert [output.traceback for output in stopped.outputs] == [["Stopped. Your work is safe."]]


def test_a_part_runs_straight_after_a_restart(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONSTARTUP", str(ROOT / "autograder/student/notebook/startup.py"))
    sources = [f"%%part card\n{REFERENCE['card']}", "Card(9, 0).get_rank()"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(book, timeout=90, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert shown(book.cells, "text/plain") == ["9"]


def test_the_advice_for_a_copy_of_the_notebook_works(tmp_path):
    cell = f"%%part card\n{REFERENCE['card']}"
    older = cell.replace("= value", "= 1")
    written(tmp_path, {"lab.ipynb": notebook(older), "lab-Copy1.ipynb": notebook(cell)})
    advice = printed(executed(tmp_path, cells=[cell, "check('card')"])[-1])
    assert "Move any other copy out of this folder" in " ".join(advice.split())
    (tmp_path / "lab.ipynb").unlink()
    assert "Note" not in printed(executed(tmp_path, cells=[cell, "check('card')"])[-1])
