"""Faults that are certain, from the code and from the failing run."""

import textwrap

import pytest

from autograder.assignment.course import Limits
from autograder.source.faults import faults_in
from autograder.source.program import program_of
from autograder.student.workspace import Workspace
from autograder.wording import leads, terminal
from corpus import REFERENCE, STARTERS, entries, submission
from shared.copies import HONEST, honest_students
from shared.default_lab import PARTS, course_with, work_of
from support import QUICK, changed

MARK = "  #!"


def in_code(body, method_of=""):
    """The kinds that are found, and whether they are on just the marked lines."""
    source = f"def f(self, a, b, path):\n{textwrap.indent(body, '    ')}\n"
    source = method_of + textwrap.indent(source, "    ") if method_of else source
    program = program_of(work_of("x", REFERENCE | {"scoring": source}), QUICK)
    faults = faults_in(program, "scoring")
    marked = {n for n, line in enumerate(source.split("\n"), 1) if line.endswith(MARK)}
    assert {fault.place[1] for fault in faults} == marked
    assert all(map(leads.fault_text, faults))
    return {fault.kind for fault in faults}


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("unknown-name", "x = hnad  #!\nreturn x + totl  #!"),
        ("two-spellings", "cuont = 0  #!\nreturn count"),
        ("read-too-early", "n += 1  #!\nreturn a"),
        ("not-called", "if a.is_face_up == False:  #!\n    print(a)"),
        ("not-called", "a.sort  #!"),
        ("not-called", "a.push(b.pop)  #!"),
        ("class-not-called", "from deck import Deck\nd = Deck  #!\nd.push(a)"),
        ("compares-only", "a.size == 0  #!"),
        ("quoted-truth", "return a.is_face_up() == 'True'  #!"),
        ("never-true", "if a < 1 and a > len(b):  #!\n    print(a)"),
        ("never-true", "if a == 'J' and a == 'Q':  #!\n    print(a)"),
        ("always-true", "if a != 1 or a != 2:  #!\n    print(a)"),
        ("taken-above", "if a > 5:\n    print(a)\nelif a > 10:  #!\n    print(b)"),
        ("or-value", "if a == 11 or 12:  #!\n    print(a)"),
        ("cuts-off", "return a  #!\nprint(b)"),
        ("unreachable", "if a:\n    return 1\nelse:\n    return 2\nprint(b)  #!"),
        ("one-round", "for x in a:\n    if x:\n        return 1\n    else:\n        return 0  #!"),
        ("some-paths", "if a == 0:  #!\n    return True"),
        ("result-unused", "sorted(a)  #!\nb.strip()  #!\na + 1  #!"),
        ("never-used", "new = []\nfor x in a:\n    new.append(x)\nreturn a  #!"),
        ("parameter-replaced", "a = a[::-1]  #!"),
        ("stores-none", "x = a.append(1)  #!\nreturn x"),
        ("not-raised", "IndexError('empty')  #!"),
        ("fixed-path", "return open('C:/lab/cards.txt')  #!"),
        ("missing-f", "raise ValueError('line {a}')  #!"),
        ("overwritten", "a[0] = a[1]  #!\na[1] = a[0]"),
        ("never-true", "if a < b.ACE and a > b.KING:  #!\n    print(a)"),
        ("second-name", "x = []\ny = x  #!\nreturn x, y"),
        ("one-value", "x = y = []  #!\nreturn x, y"),
    ],
)
def test_a_fault_in_the_code(kind, body):
    assert in_code(body) == {kind}


BOX = "class Box:\n    def __init__(self):\n        self.count = 0\n"


def test_faults_of_fields_are_where_the_field_should_be_set():
    assert in_code("count = self.count + 1  #!", BOX) == {"local-for-field"}
    assert in_code("return count  #!", BOX) == {"needs-self"}
    assert in_code("return self.count + self.cuont  #!", BOX) == {"misspelt-field"}
    assert in_code("return self.things", BOX.replace("= 0", "= 0  #!")) == {"field-never-set"}


@pytest.mark.parametrize(
    "body",
    [
        "if a > 1 and a < 2:\n    print(a)",
        "if b.pop() == 1 and b.pop() == 2:\n    print(a)",
        "if a < b:\n    return 1\nelif a >= b:\n    return 2",
        "for x in a:\n    return x",
        "return sorted(a, key=b.get_rank)",
        "x: Unknown = a\nreturn x",
        "try:\n    len(a)\nexcept TypeError:\n    return 0\nreturn 1",
        "return a.readline() == 'True'",
    ],
)
def test_code_that_may_be_meant_has_no_fault(body):
    assert in_code(body) == set()


def test_correct_work_has_no_fault():
    works = [work_of("x", modules) for modules in [*honest_students(HONEST).values()][::9]]
    works += [submission(entry["modules"], STARTERS) for entry in entries("correct")[::3]]
    found = []
    for work in works:
        program = program_of(work, QUICK)
        found += [(f.kind, program.line(f.place)) for p in PARTS for f in faults_in(program, p)]
    assert found == []


def first_failure(changes):
    """Before any search for a repair."""
    with Workspace(work_of("x", REFERENCE | changes), QUICK) as workspace:
        report = workspace.check([*changes])
    (part,) = report.result["parts"]
    return terminal.first_to_fix(report.result)[1], part["faults"]


def rewritten(part, header, body):
    return {part: f"{REFERENCE[part]}\n{header}\n{textwrap.indent(body, '    ')}\n"}


SHUFFLE, SCORE = "def shuffle_deck(cards, generator):", "def get_score(hand, soft_aces=True):"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (
            changed("twentyone", "len(cards) - 1, 0, -1", "len(cards) - 1, 0"),
            "was `range(2, 0)`, which",
        ),
        (
            rewritten("twentyone", SHUFFLE, "for card in cards:\n    cards.remove(card)"),
            "changes the length of `cards` while the loop",
        ),
        (
            rewritten("scoring", SCORE, "try:\n    return hand[0] + 1\nexcept:\n    return 0"),
            "raised TypeError: unsupported operand",
        ),
        (
            rewritten("scoring", SCORE, "for card in hand:\n    if not card:\n        return 1"),
            "did not reach a `return`",
        ),
        (
            changed(
                "card",
                "self._face_up = face_up",
                "if not face_up:\n            self._face_up = False",
            ),
            "This line did not run in this call",
        ),
    ],
)
def test_a_fault_that_the_run_shows(changes, said):
    _, faults = first_failure(changes)
    assert [fault for fault in faults if said in fault["text"]]


def test_the_fault_that_is_shown_is_one_that_changes_the_failing_call():
    source = changed("stack", "self._size += 1", "size = self._size + 1")["stack"]
    check, _ = first_failure({"stack": source})
    assert "size = self._size + 1" in check["where_text"]
    assert check["mistake"] != "is-empty-inverted"
    source = changed("scoring", "card.is_face_up()", "card.is_face_up != False")["scoring"]
    check, faults = first_failure({"scoring": source.replace("10 if rank", "9 if rank")})
    assert check["where"] is None
    assert [fault["kind"] for fault in faults] == ["not-called"]


def test_a_loop_that_is_rightly_empty_is_not_mentioned():
    check, faults = first_failure(
        changed(
            "stack",
            "return self._node_at(position).item",
            "return 0 * len([self._node_at(position)])",
        )
    )
    assert "zero times" not in check["explanation"] + str(faults)
    loop = "for card in hand[1:]:\n    return 1\nprint(hand)"
    assert "ran zero times" in first_failure(rewritten("scoring", SCORE, loop))[0]["explanation"]


def test_text_that_is_compared_with_a_member_of_an_enum():
    check, _ = first_failure(changed("game", "outcome is Outcome.DEALER", "outcome == 'dealer'"))
    assert "with a member of `Outcome`" in check["where_text"]


def test_a_subclass_is_not_told_to_make_a_field_of_its_own():
    check, _ = first_failure(changed("deck", "return len(self)", "return len(self.cards)"))
    assert "inherits from `Stack`" in check["where_text"]
    assert "__init__" not in check["where_text"]


def test_a_field_that_is_not_set_yet_is_not_called_misspelt():
    check, faults = first_failure(changed("stack", "self._size = 0", "size = 0"))
    assert "size = 0" in check["where_text"]
    assert (check["mistake"], len(faults)) == (None, 1)


@pytest.mark.thorough
def test_a_loop_that_fills_the_memory_with_nodes_is_named_and_traced():
    body = "while not deck.is_empty():\n    deck.push(deck.pop)"
    work = work_of("x", REFERENCE | rewritten("simple_shuffle", "def simple_shuffle(deck):", body))
    with Workspace(work, course_with(limits=Limits(cpu_seconds=20, memory_mb=64))) as workspace:
        check = terminal.first_to_fix(workspace.check(["simple_shuffle"]).result)[1]
    assert "more memory" in check["message"]
    assert "but does not call it" in check["where_text"]
    assert "does not seem to end" in check["steps"]


def test_a_pasted_prompt_is_named_on_every_line():
    check, faults = first_failure(rewritten("scoring", SCORE, ">>> total = 0\n>>> total += 1"))
    assert "prompts" in check["explanation"]
    assert len(faults) == 2


def test_hints_fit_a_stack_that_is_a_list(tmp_path):
    (entry,) = (each for each in entries("correct") if each["name"] == "stack-on-a-list")
    wrong = {"stack": entry["modules"]["stack"].replace("self.items.pop()", "self.items.pop(0)")}
    with Workspace(submission(wrong), QUICK) as workspace:
        hints = " ".join(workspace.hint("stack", tmp_path, asked=9).shown)
    assert "list" in hints
    assert "node" not in hints
