"""The lessons, their warm-ups, and the courses that they are made for."""

import json
import re
import shutil
from dataclasses import replace

import pytest

from autograder.assignment import catalogue
from autograder.assignment.lessons import warm_ups
from autograder.checking.collection import collect_checks
from autograder.common.errors import UsageError
from autograder.common.text_files import read_toml
from autograder.staff.release import kit
from autograder.staff.release.exercises import solved_warm_up
from autograder.staff.release.handout import starter_files
from autograder.staff.release.lesson_checks import check_examples
from autograder.staff.release.lessons import Example, Lesson, contents, lessons
from autograder.student.workspace import Workspace
from autograder.wording.results import checks_of
from corpus import REFERENCE, STARTERS
from shared.default_lab import LAB, PARTS, course_at, course_from, course_with, load_work, work_of
from support import ROOT, changed, failures, graded, mark, module_files, run, scores, written

EXAM, JAVA = (course_at(ROOT / "examples" / name) for name in ("exam.toml", "java-lab.toml"))
LOW_ACES = {
    "scoring": "TARGET_SCORE = 21\ndef get_score(hand, soft_aces=True):\n"
    "    return sum(min(c.get_rank(), 10) for c in hand if c.is_face_up())\n"
}


def alone(part):
    """A course that provides all but this part."""
    others = [name for name in PARTS if name != part]
    return course_with(points={part: 10}, provided=tuple(others), question_points={})


@pytest.fixture
def handout(tmp_path):
    return shutil.copytree(ROOT / "assignments", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("route", ["files", "notebook", "browser"])
@pytest.mark.parametrize("course", [course_with(), EXAM, JAVA, *map(alone, PARTS)])
def test_every_lesson_has_a_prediction_and_nothing_is_taught_twice(course, route):
    shown = lessons(course, route, "cardlab")
    check_examples(LAB, shown)
    assert set(shown) - {"start", "testing"} == set(course.assigned)
    for name, lesson in shown.items():
        assert any(isinstance(b, Example) and b.explanation for b in lesson.blocks), name
        assert not re.search(r"\{[{%]", "".join(block[0] for block in lesson.blocks))
    taught = [h for lesson in shown.values() for h in lesson.headings if h != "Your task"]
    assert len(taught) == len(set(taught))
    assert {w for lesson in shown.values() for w in lesson.warm_ups} == set(warm_ups(course))


def test_an_idea_moves_to_where_it_is_first_needed():
    usual, exam = (lessons(course, "files", "") for course in (course_with(), EXAM))
    assert "Raising an error" in usual["stack"].headings
    assert "Raising an error" in exam["reader"].headings
    assert "Random numbers" in exam["fisher_yates"].headings
    assert "Writing a class" in lessons(alone("deck"), "files", "")["deck"].headings


def test_a_wrong_stated_output_stops_the_build():
    with pytest.raises(UsageError, match=r"x.md.*prints '2\\n', and not '3\\n'"):
        check_examples(LAB, {"x": Lesson("", [Example("print(1 + 1)\n", "3\n", "")])})


@pytest.mark.parametrize("course", [course_with(), EXAM, JAVA])
def test_every_link_in_a_kit_leads_somewhere(course):
    files = starter_files(course, in_kit=True)
    for name in (name for name in files if name.endswith((".md", ".ipynb"))):
        for target in re.findall(r"\]\(([^#)]+)\)", files[name].decode()):
            assert name[: name.rfind("/") + 1] + target in files, (name, target)


@pytest.mark.parametrize("name", ["lessons/x.md", "warmups/x.py"])
def test_a_renamed_solution_stops_the_release(name):
    code = (
        "def mix(seats, dice):\n    for a in range(len(seats) - 1, 0, -1):\n"
        "        b = dice.randrange(a + 1)\n        seats[a], seats[b] = seats[b], seats[a]\n"
    )
    text = f"```python\n{code}```\n" if name.endswith(".md") else code
    with pytest.raises(UsageError, match="solution to twentyone, renamed"):
        kit.refuse_leaks({name: text.encode()}, course_with())


def warm_up_result(name, source):
    with Workspace(work_of("you"), course_with()) as workspace:
        return workspace.warm_up(name, source, "x.py").result


@pytest.mark.parametrize("name", warm_ups(course_with()))
def test_a_warm_up_starts_unfinished_and_can_be_finished(name):
    warm_up = warm_ups(course_with())[name]
    for source, is_right in ((warm_up.starter, False), (solved_warm_up(LAB, name), True)):
        result = warm_up_result(name, source)
        assert len(checks_of(result)) == len(warm_up.calls) > 0
        assert (failures(result) == {}) == is_right
        assert result["max_score"] == 0


def warm_up_failure(name, old, new):
    result = warm_up_result(name, solved_warm_up(LAB, name).replace(old, new))
    return next(iter(failures(result).values()))


@pytest.mark.parametrize("word", ["abc", "password1"])
def test_a_warm_ups_given_lines_are_never_blamed(word):
    assert warm_up_failure("good_case", "umbrella", word)["where"] is None


def test_the_mistake_that_a_warm_up_starts_with_is_found():
    assert warm_up_failure("hours", "// 60", "/ 60")["where"]["line"] == 11


@pytest.mark.parametrize(
    ("name", "old", "new", "section"),
    [
        ("freezer", "< Freezer.COLDEST", "< COLDEST", "Constants"),
        ("lamp", "self._presses", "presses", "Writing a class"),
        ("trip", "self.speed >", "self.speed() >", "Properties"),
    ],
)
def test_a_warm_ups_usual_mistake_leads_to_its_section(name, old, new, section):
    assert warm_up_failure(name, old, new)["lesson"]["section"] == section


def test_a_warm_up_gets_the_usual_feedback_and_changes_no_check(cardlab, handout):
    before = cardlab("check", "--json", expect=1)
    slip = solved_warm_up(LAB, "lamp").replace(
        "self._presses += 1", "print('hi'); self._pressed += 1"
    )
    written(handout, {"warmups/lamp.py": slip, "warmups/seat.py": "while True: ("})
    said = cardlab("warmup", "lamp", expect=1)
    assert "raised AttributeError" in said
    assert "Your code printed:\n    hi" in said
    assert "Look at lamp.py, line" in said
    assert "| print('hi')" in cardlab("trace", "lamp")
    assert "SyntaxError" in cardlab("warmup", "warmups/seat.py", expect=1)
    assert "`lamp` is a warm-up" in cardlab("hint", "lamp", expect=2)
    assert "Did you mean lamp?" in cardlab("warmup", "lmap", expect=2)
    assert cardlab("check", "--json", expect=1) == before


def test_a_whole_kit_holds_no_answers_or_notes(handout):
    work = load_work(written(handout, module_files()))
    assert (work.answers, work.notes, work.answer_flags, work.attention) == ({}, [], [], [])


def test_words_typed_into_a_lesson_are_kept(handout):
    book = json.loads((handout / "lab.ipynb").read_bytes())
    lesson = next(c for c in book["cells"] if "Writing a class" in "".join(c["source"]))
    lesson["source"].append("\n\nMy own thought.")
    written(handout, {"lab.ipynb": json.dumps(book)})
    assert load_work(handout).answers == {0: "My own thought."}


def test_every_section_and_check_that_feedback_names_exists():
    headings = {heading for lesson in contents(LAB).values() for heading in lesson["sections"]}
    errors = read_toml(ROOT / "autograder/wording/python_errors.toml")["errors"]
    assert {each["section"] for each in errors if "section" in each} <= headings
    ids = {check.id for check in collect_checks(LAB)}
    aspects = read_toml(ROOT / "autograder/wording/aspects.toml")
    for part in PARTS:
        assert {*catalogue.sections(LAB, part).values()} <= headings
        assert catalogue.sections(LAB, part).keys() <= {
            *catalogue.mistakes(LAB),
            *aspects,
            *read_toml(ROOT / "autograder/wording/faults.toml"),
            "AttributeError",
        }
        keys = read_toml((LAB.folder / "checks") / f"{part}.toml").get("check_hints", {})
        assert {f"{part}.{name}" for key in keys for name in key.split()} <= ids


@pytest.mark.parametrize(
    ("course", "file"), [(course_with(), "lessons/twentyone.md"), (EXAM, "lessons/fisher_yates.md")]
)
def test_a_mistake_points_to_where_this_course_teaches_it(course, file):
    slip = changed("fisher_yates", "randint(1,", "randint(0,")
    (first, *_) = failures(mark(work_of("x", REFERENCE | slip), course, ["fisher_yates"])).values()
    assert first["lesson"] == {"file": file, "section": "Random numbers"}


def test_hints_follow_what_is_failing(cardlab, tmp_path):
    written(tmp_path, module_files(changed("stack", "yield node.item", "yield node")))
    assert 'Read again: "A chain of nodes", in lessons/stack.md' in cardlab("check", expect=1)
    first, second = cardlab("hint"), cardlab("hint", "deck")
    assert first.startswith("Failing now, in stack: A loop over the stack goes")
    assert "yield its item" in first
    assert "Hint 2" not in first
    assert "deck is waiting on stack" in second
    assert "Hint 2 of 3 for __iter__" in second
    written(tmp_path, module_files(changed("stack", "return self._top.item", "return self._top")))
    assert "Hint 1 of 3 for peek:\n  `peek` returns" in cardlab("hint")


def test_restore_keeps_every_version_out_of_the_graders_sight(cardlab, handout):
    fresh = (handout / "blackjack/card.py").read_bytes()
    for version in (REFERENCE["card"].encode(), b"caf\xe9 = 1\r\n"):
        written(handout, {"blackjack/card.py": version})
        saved = re.search(r"saved as (\S+)\. ", cardlab("restore", "card.py"))[1]
        assert (handout / saved).read_bytes() == version
        assert (handout / "blackjack/card.py").read_bytes() == fresh
    assert "already" in cardlab("restore", "card")
    assert len([*(handout / "backups").iterdir()]) == 2
    result = json.loads(cardlab("check", "--json", expect=1))
    assert (result["score"], result["notes"], result["attention"]) == (0, [], [])
    assert "Did you mean card?" in cardlab("restore", "crad", expect=2)


@pytest.mark.parametrize(
    ("course", "others"),
    [
        (JAVA, r"stack|fisher|riffle|simple.shuffle|read_deck|dealer|simulate|experiment"),
        (EXAM, r"twenty.?one|shuffle_deck"),
    ],
)
def test_an_original_handout_mentions_only_its_own_parts(course, others):
    for name, data in starter_files(course, in_kit=True).items():
        assert not re.findall(others, f"{name} {data.decode()}", re.IGNORECASE), name


def test_the_exam_accepts_either_rule_for_aces_but_no_other():
    assert "count every ace as 1" in starter_files(EXAM, True)["blackjack/scoring.py"].decode()
    assert "card" in EXAM.assigned
    for work in ({}, LOW_ACES):
        assert failures(graded(work, EXAM)) == {}
    assert (
        scores(graded(LOW_ACES, replace(EXAM, rules={"aces_may_count_one": False})))["scoring"] < 12
    )
    always_high = changed("scoring", " and total + 10 <= TARGET_SCORE", "")
    assert "scoring.one_ace" in failures(graded(always_high, EXAM))
    late = changed("game", "<= DEALER_DRAWS_UP_TO", "< DEALER_DRAWS_UP_TO")
    assert "game.dealer" in failures(graded(LOW_ACES | late, EXAM))
    assert course_from(kit.runner_files(EXAM)["course.toml"].decode(), "x").rules == EXAM.rules


@pytest.mark.parametrize(
    ("part", "old", "new", "shown"),
    [
        ("scoring", "total += 10 if", "total += 9 if", "It returns 9"),
        ("scoring", "    return total\n", "    print(total)\n", "2\nIt returns None"),
        ("game", "range(self.sessions)", "range(self.sessions * 2)", "1 1 0"),
        ("simple_shuffle", "len(deck) // 2", "0", "[<Ace of Spades>, <2 of Spades>"),
        ("fisher_yates", "for card in picked", "for card in picked[1:]", "[<"),
        ("reader", "Card(rank, suit)", "Card(suit, rank)", "[<Ace of Spades>]"),
    ],
)
def test_the_call_to_try_runs_as_it_is_shown(handout, part, old, new, shown):
    slip = changed(part, old, new)
    first, *_ = failures(mark(work_of("x", REFERENCE | slip), course_with(), [part])).values()
    written(handout, module_files(slip) | {"try_it.py": first["example"]})
    assert run("try_it", cwd=handout).stdout.startswith(shown)


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_every_call_to_try_runs_once_the_work_is_right(handout, part):
    broken = STARTERS[part].replace("raise NotImplementedError", "return 1 / 0")
    failed = failures(mark(work_of("x", REFERENCE | {part: broken}), course_with(), [part]))
    examples = {check["example"] for check in failed.values()} - {""}
    assert examples
    for example in examples:
        refusals = "IndexError, ValueError, FileNotFoundError"  # What some calls should raise.
        trial = f"from contextlib import suppress\nwith suppress({refusals}): exec({example!r})"
        written(handout, module_files(REFERENCE) | {"try_it.py": trial})
        run("try_it", cwd=handout)
