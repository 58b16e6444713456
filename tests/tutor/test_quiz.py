"""Questions on one's own code, for students and for the oral check."""

import ast
import io
import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.checking.quiz import questions_about
from autograder.sandbox.confinement import new_runner
from autograder.source.program import program_of, solution_of
from autograder.staff.cases.quiz_calls import quiz_calls
from autograder.student.workspace import Workspace
from autograder.submission import Submission
from autograder.wording.quiz import asked
from corpus import REFERENCE, STARTERS, entries, submission
from shared.copies import HONEST, honest_students
from shared.default_lab import PARTS, course_with, work_of
from support import ROOT, changed, module_files, results_in, score_does, work_zip, written

CORRECT = {entry["name"]: submission(entry["modules"], STARTERS) for entry in entries("correct")}
CORRECT |= {name: work_of(name, modules) for name, modules in honest_students(HONEST).items()}
IN_CI = ("whole-golfer", "whole-functional", "whole-verbose-beginner", "a2")


def questions_on(program, parts, each=4):
    """Some for a quiz, and some for an oral check."""
    found = []
    with new_runner(program.course.limits) as runner:
        for part in parts:
            for is_oral, seed in ((False, "public"), (True, "secret")):
                calls = quiz_calls(program.assignment, part, seed)
                made = questions_about(
                    program,
                    runner,
                    part,
                    calls,
                    seed,
                    lambda q, o=is_oral: q.is_for_oral(program) == o,
                )
                found += islice(made, each)
        left_out = dict(runner.incidents.left_out)
    return found, left_out


def confirm(program, questions, left_out, folder):
    """A top-level line that the checks leave out, such as a call of input(), is left out here."""
    package, files = program.assignment.package, dict(program.assignment.data)
    for name, source in program.sources.items():
        lines = source.split("\n")
        for node in ast.parse(source).body:
            if (name, node.lineno) in left_out:
                lines[node.lineno - 1 : node.end_lineno] = [""] * (
                    node.end_lineno - node.lineno + 1
                )
        files[f"{package}/{name.replace('.', '/')}.py"] = "\n".join(lines)
    worded = [asked(question, program)._asdict() for question in questions]
    files["questions.json"] = json.dumps([package, list(program.homes), worded])
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("plain_run.py"), "questions.json"],
        cwd=written(folder, files),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr[-600:]
    for question, right in zip(worded, json.loads(done.stdout), strict=True):
        assert right == [question["right"]], json.dumps(question)
        assert len(set(question["choices"])) == len(question["choices"]) >= 3


def test_every_part_has_a_quiz_and_every_kind_is_confirmed(tmp_path, either_route):
    program = solution_of(course_with())
    questions, left_out = questions_on(program, PARTS)
    for part in PARTS:
        for is_oral in (False, True):
            own = [q for q in questions if q.part == part and q.is_for_oral(program) == is_oral]
            assert len(own) >= 2, part
    kinds = {"value", "rounds", "runs", "never-runs", "which-call", "which-change"}
    assert {question.kind for question in questions} == kinds
    confirm(program, questions, left_out, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in IN_CI else pytest.mark.thorough) for n in CORRECT]
)
def test_a_separate_run_confirms_every_answer(name, tmp_path, record_property):
    program = program_of(CORRECT[name], course_with())
    questions, left_out = questions_on(program, PARTS, each=3)
    record_property("questions", len(questions))
    assert len(questions) > 15
    confirm(program, questions, left_out, tmp_path)


@pytest.mark.parametrize("folder", ["examples/bank", "autograder/staff/authoring/example"])
def test_an_assignment_needs_to_add_nothing_for_a_quiz(folder, tmp_path):
    assignment = Assignment.load(ROOT / folder)
    program = solution_of(default_course(assignment))
    questions, left_out = questions_on(program, assignment.parts)
    assert sum(not question.is_for_oral(program) for question in questions) >= 2
    confirm(program, questions, left_out, tmp_path)


def test_a_quiz_in_the_terminal(cardlab, tmp_path, monkeypatch):
    written(tmp_path, module_files(STARTERS | {p: REFERENCE[p] for p in ("card", "scoring")}))
    with Workspace(work_of("x", REFERENCE), course_with()) as workspace:
        first, second, third = workspace.quiz("scoring").questions
    typed = ["maybe", f"({first.letters[first.right].upper()})", second.letters[second.right - 1]]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(typed)))
    _, one, two, three = re.split(r"Question \d of 3", cardlab("quiz"))
    assert "Type just the letter" in one
    assert "\nRight. " in one
    assert "step by step:" not in one
    assert f"No, the answer is ({second.letters[second.right]})" in two
    assert ">>> " in two
    assert third.choices[0].split("\n")[0] in three
    assert "You got 1 of 2 right" in three
    assert cardlab("quiz", "scoring", "--set", 2) != cardlab("quiz", "scoring")
    assert "stack does not pass yet" in cardlab("quiz", "stack", expect=2)


def test_code_that_hangs_only_on_a_quiz_call_loses_just_those_questions():
    hangs = changed(
        "card", "self._face_up = face_up", "self._face_up = face_up\n        while rank == 14: pass"
    )
    program = program_of(work_of("x", REFERENCE | hangs), course_with())
    questions, _ = questions_on(program, ["card"])
    assert questions
    assert not [each for each in questions if "Card(14," in f"{each.code} {each.choices}"]


def sheets_in(folder):
    return {path.name: path.read_text("utf-8") for path in (folder / "oral").iterdir()}


def test_the_oral_check(cardlab, tmp_path, small_course, no_search):
    hand_ins = {
        "ada.zip": work_zip(changed("scoring", "total = 0", "total = 0  # <script>")),
        "key.zip": work_zip(),
        "hangs.zip": work_zip(score_does("while True: pass")),
        "empty.zip": b"",
    }
    written(tmp_path / "class", hand_ins)
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    out = tmp_path / "out"
    before = {
        path: path.read_bytes()
        for path in out.rglob("*")
        if path.suffix in (".html", ".json", ".csv")
    }
    assert "fewer than 3: empty, hangs." in cardlab("oral", "out")
    sheets = sheets_in(out)
    asked_about = {
        name: re.findall(r"Your code, in (\w+)\.py", text) for name, text in sheets.items()
    }
    assert asked_about == {
        "ada.html": ["card", "scoring", "twentyone"],
        "key (student).html": ["card", "scoring", "twentyone"],
        "hangs.html": ["card"],
        "empty.html": [],
        "key.html": [],
    }
    assert len(re.findall(r"<strong>\([a-d]\)", sheets["key.html"])) == 7
    assert "&lt;script&gt;" in sheets["ada.html"]
    assert not re.search(
        r"<script|After that line|never runs\. Each|With the change it", sheets["ada.html"]
    )
    assert {path: path.read_bytes() for path in before} == before

    cardlab("oral", "out")
    assert sheets_in(out) == sheets
    small_course.write_text(f'seed = "another"\n{small_course.read_text()}')
    cardlab("grade", "--out", "out", "--drop", "hangs", "--jobs", 1)
    cardlab("oral", "out")
    assert sheets_in(out).keys() == sheets.keys() - {"hangs.html"}
    assert sheets_in(out)["ada.html"] != sheets["ada.html"]
    assert results_in(out)["ada"]["score"] == 30


def test_no_quiz_shows_a_question_of_the_oral_check():
    bank = Assignment.load(ROOT / "examples/bank")  # Both draw on the same calls there.
    program, shown = solution_of(default_course(bank)), set()
    with Workspace(Submission("x", bank, program.sources), program.course) as workspace:
        for number in range(1, 9):
            shown |= {(q.lead, q.code, q.text) for q in workspace.quiz("account", number).questions}
    questions, _ = questions_on(program, ["account"], each=8)
    oral = [asked(each, program) for each in questions if each.is_for_oral(program)]
    assert len(oral) >= 3
    assert shown.isdisjoint((q.lead, q.code, q.text) for q in oral)


@pytest.mark.slow
def test_an_oral_sheet_prints_on_one_page(cardlab, tmp_path, context):
    for name, modules in islice(honest_students(HONEST).items(), 6):
        written(tmp_path / "class" / name, module_files(modules))
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    cardlab("oral", "out")
    page, sheets = context.new_page(), sorted((tmp_path / "out/oral").glob("a*.html"))
    assert len(sheets) == 6
    for sheet in sheets:
        page.goto(sheet.as_uri())
        assert page.locator("section").count() == 3
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1


ODD_WAYS = {
    "a set": """for word in set(text.split()):
        size = len(word)
        longest = max(longest, word, key=len)""",
    "recursion": "longest = _best(text.split())",
    "a table": """for word in text.split():
        size = SIZES[len(word)] * step
        if size > len(longest):
            longest = word""",
}
ODD_HELPERS = """
SIZES = {}
for number in range(20):
    SIZES[number] = number
step = 1


def _best(words):
    if not words:
        return ""
    return _pick(words[0], words[1:])


def _pick(first, words):
    rest = _best(words)
    return first if len(first) >= len(rest) else rest
"""


def odd_questions(way, extra=""):
    solved = solution_of(
        default_course(Assignment.load(ROOT / "autograder/staff/authoring/example"))
    )
    source = re.sub(
        r"(?s)for word in text.*longest = word", ODD_WAYS[way], solved.sources["counting"]
    )
    program = solved.with_modules({"counting": source + ODD_HELPERS + extra})
    return program, questions_on(program, ["counting"], each=8)[0]


def test_no_answer_depends_on_the_order_of_a_set():
    _, questions = odd_questions("a set")
    assert [
        each for each in questions if re.search(r"longest_word\(.\w+ \w", each.whole_code)
    ] == []


def test_a_line_that_runs_inside_itself_has_no_second_time(tmp_path):
    program, questions = odd_questions("recursion")
    assert [
        q for q in questions if q.details.get("expression") == "rest" and q.details["times"] > 1
    ] == []
    confirm(program, questions, {}, tmp_path)


def test_a_question_shows_the_tables_and_variables_that_its_code_uses():
    program, questions = odd_questions("a table")
    shown = [asked(each, program) for each in questions]
    using = [each for each in shown if "SIZES[len" in each.numbered]
    assert using
    for each in using:
        assert "SIZES[number] = number" in each.numbered
        assert "step = 1" in each.numbered
        assert "SIZES" not in "".join(each.notes)


def test_a_number_too_long_to_write_out_gets_no_questions_and_no_error():
    assert odd_questions("a table", f"BIG = 0x{'f' * 5000}")[1] == []


def test_each_member_of_a_group_has_a_sheet(cardlab, tmp_path, small_course):
    small_course.write_text(f'{small_course.read_text()}[groups]\npair = ["ada", "bo"]\n')
    written(tmp_path / "class", {"pair.zip": work_zip()})
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    cardlab("oral", "out")
    sheets = sheets_in(tmp_path / "out")
    assert sheets.keys() == {"pair (ada).html", "pair (bo).html", "key.html"}
    assert (
        sheets["pair (ada).html"].split("<section>")[1:]
        != sheets["pair (bo).html"].split("<section>")[1:]
    )
