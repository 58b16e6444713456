"""Copies are found, and only staff are told."""

from random import Random

import pytest

from autograder.source.program import program_of
from autograder.staff.similarity import likenesses, pieces_of, telling_runs
from corpus import REFERENCE, STARTERS
from shared.copies import HONEST, disguised, honest_students
from shared.default_lab import LAB, PARTS, course_with, work_of
from support import module_files, results_in, written


def pieces(students):
    course = course_with()
    return {n: pieces_of(program_of(work_of(n, m), course), course) for n, m in students.items()}


def likeness(students):
    found = likenesses(pieces(students), {}, course_with())
    return {name: [each["to"] for each in alike] for name, alike in found.items() if alike}


@pytest.mark.slow
@pytest.mark.parametrize("rewrites", [False, True])
def test_copies_are_found_and_nobody_else_is_named(rewrites):
    students, rng = honest_students(HONEST), Random(0)
    students["copy"] = disguised(students["a3"], rng, rewrites)
    students |= {f"leak{n}": disguised(REFERENCE, rng, rewrites) for n in range(7)}
    students |= {f"idle{n}": STARTERS for n in range(2)}
    students |= {f"begun{n}": STARTERS | {"card": students["a1"]["card"]} for n in range(2)}
    found = likeness(students)
    assert [found.pop(f"leak{n}")[0] for n in range(7)] == ["reference"] * 7
    assert found == {"a3": ["copy"], "copy": ["a3"]}


def test_a_ring_is_found_but_not_what_half_the_class_has():
    students, rng = dict([*honest_students(HONEST).items()][:16]), Random(0)
    ring = {f"copy{n}": disguised(students["a3"], rng, rewrites=False) for n in range(16)}
    few = dict([*ring.items()][:8])
    assert likeness(students | few).keys() == {"a3", *few}
    assert likeness(students | ring) == {}


def test_copies_in_a_class_do_not_change_what_counts_as_common():
    honest = pieces(dict([*honest_students(HONEST).items()][:36]))
    copies = {f"{name}-copy{n}": own for name, own in honest.items() for n in range(2)}
    alone, with_copies = telling_runs(honest, LAB), telling_runs(honest | copies, LAB)
    assert [name for name in honest if alone[name] != with_copies[name]] == []


def test_likeness_is_for_staff_alone(cardlab, tmp_path):
    honest = honest_students(HONEST)
    copy = disguised(honest["b1"], Random(0), rewrites=False)
    for name, modules in (("ada", honest["b1"]), ("bo", copy), ("cy", honest["a2"])):
        written(tmp_path, module_files(dict.fromkeys(PARTS, "") | modules, f"class/{name}/"))
    cardlab("grade", "class", "--out", "out")
    ada, bo, cy = results_in(tmp_path / "out").values()
    assert (ada["similar"], cy["similar"]) == ([{"to": "bo", "share": 1}], [])
    assert (ada["total"], ada["attention"]) == (bo["total"], [])
    assert "Likeness is not proof" in (tmp_path / "out/similar/ada--bo.html").read_text("utf-8")
    assert "alike" not in (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    cardlab("grade", "--drop", "bo", "--out", "out")
    assert list((tmp_path / "out/similar").iterdir()) == []


@pytest.mark.parametrize(
    "parts", [("stack", "fisher_yates", "game"), ("scoring", "reader"), ("stack",), ("game",)]
)
def test_parts_pasted_from_the_solutions_are_named(parts):
    own = honest_students(HONEST)["a2"]
    pasted = disguised({part: REFERENCE[part] for part in parts}, Random(0), rewrites=False)
    (found,) = likenesses(pieces({"ada": own | pasted}), {}, course_with())["ada"]
    assert (found["to"], found["share"]) == ("reference", 1)
    assert set(parts) <= set(found["parts"])


def test_a_syntax_error_neither_makes_files_alike_nor_hides_a_copy():
    def broken(modules, line):
        return {
            part: f"{source}\ndef unfinished():\n    {line}\n" for part, source in modules.items()
        }

    honest = honest_students(HONEST)
    students = {"ada": broken(STARTERS, "if x"), "bo": broken(STARTERS, "return (1")}
    students |= {"cy": honest["a3"], "dee": broken(honest["a3"], "if x")}
    students["eli"] = broken(honest["b1"], "if x")
    assert likeness(students) == {"cy": ["dee"], "dee": ["cy"]}
