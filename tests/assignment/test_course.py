"""course.toml: reading it, and its effect on marks and lateness."""

import pytest

from autograder.common.errors import UsageError
from autograder.staff.marks import lateness
from shared.default_lab import course_from, course_with
from support import FULL_MARKS, ROOT, changed, graded, results_in, scores, work_zip, written

DEADLINE = """
[deadline]
due = 2026-03-07 23:59:00
time_zone = "America/New_York"
percent_per_day = 10
max_percent = 25
grace_minutes = 5
[extensions]
"Bo Marsh" = 2026-03-09
"""


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("titel = 'x'", "titel is not a setting. Did you mean title?"),
        (
            "[limits]\ncpu_second = 1",
            "limits.cpu_second is not a setting. Did you mean cpu_seconds?",
        ),
        ("[parts]\nprovided = ['stak']", "Did you mean stack?"),
        ("[parts]\nassigned = ['game']", "game needs card, scoring, stack, deck"),
        ("[parts]\nassigned = ['card']\nprovided = ['card']", "in both"),
        ("[parts]\nassigned = 'card'", "must be a list"),
        ("[parts]\nassigned = []", "nothing to do"),
        ("[points]\ncard = -1", "points.card must be a number, 0 or more"),
        ("[points]\ncard = true", "points.card must be a number"),
        ("[limits]\nmemory_mb = 0", "must be above 0"),
        ("[deadline]\ndue = 2026-03-02 12:00:00", "has no time zone"),
        ("[deadline]\ndue = 'soon'", "must be a date and time"),
        (DEADLINE.replace("New_York", "NewYork"), "Did you mean America/New_York?"),
        ("[deadline]\npercent_per_day = 5", "needs deadline.due"),
        ("points = 3", "must be a section"),
        ("title = ", "line 1"),
    ],
)
def test_a_mistake_names_its_key(text, said):
    with pytest.raises(UsageError) as caught:
        course_from(text + "\n", "course.toml")
    assert said in str(caught.value)


def test_the_example_file_is_the_defaults_until_uncommented():
    text = (ROOT / "examples/course.toml").read_text()
    assert course_from(text, "example") == course_with()
    settings = "\n".join(
        line[1:] if line[:2].strip() not in ("#", "") and line[0] == "#" else line
        for line in text.splitlines()
    )
    staged = course_from(settings, "example")
    assert {part for stage in staged.stages for part in stage.parts} == {*staged.marked, "written"}
    assert staged.groups and staged.waived
    assert (staged.provided, staged.limits) == (("stack",), course_with().limits)
    assert staged.deadline.extensions


def test_points_scale_and_provided_parts_come_from_us():
    course = course_from("[parts]\nprovided = ['stack']\n[points]\ntwentyone = 10\ncard = 0", "x")
    result = graded({"stack": "junk("} | changed("twentyone", "(i + 1)", "(i)"), course)
    assert "stack" not in scores(result)
    most = FULL_MARKS - 14 + 2 - 10
    assert (scores(result)["twentyone"], result["max_score"]) == (7.81, most)
    assert result["score"] == pytest.approx(most - 2.19)


@pytest.mark.parametrize(
    ("submitted", "who", "days"),
    [
        ("2026-03-07T23:59:00", "ada", 0),
        ("2026-03-08T00:03:00", "ada", 0),
        ("2026-03-08T00:05:00", "ada", 1),
        ("2026-03-08T04:59:00+00:00", "ada", 0),
        ("2026-03-08T23:59:59", "ada", 1),
        ("2026-03-09T00:30:00", "ada", 2),  # Under 24 hours, as the clocks went forward.
        ("2026-03-09T23:00:00", "bo marsh", 0),
        ("2026-03-10T01:00:00", "bo marsh", 1),
    ],
)
def test_days_late(submitted, who, days):
    deadline = course_from(DEADLINE, "x").deadline
    granted = [until for name, until in deadline.extensions.items() if name.lower() == who]
    moment, due = lateness.moment_in(deadline, submitted), lateness.due_with(deadline, granted)
    assert lateness.days_late(deadline, moment, due) == days


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2026-10-31 20:00:00", "2026-10-31T20:00:59", 0),
        ("2026-10-31 20:00:00", "2026-10-31T20:01:00", 1),
        ("2026-10-31 20:00:00", "2026-11-01T20:00:30", 1),  # That day has 25 hours.
        ("2026-10-31 20:00:00", "2026-11-02T01:01:00+00:00", 2),
        ("2026-11-01 01:45:00", "2026-11-01T01:15:00-05:00", 1),  # The second 1:15.
        ("2026-10-31", "2026-11-01T00:00:00", 1),
    ],
)
def test_late_days_follow_the_courses_clock(due, submitted, days):
    deadline = course_from(f"[deadline]\ndue = {due}\ntime_zone = 'America/New_York'", "x").deadline
    assert (
        lateness.days_late(deadline, lateness.moment_in(deadline, submitted), deadline.due) == days
    )


def test_grade_applies_the_penalty_and_never_guesses(cardlab, tmp_path, small_course):
    small_course.write_text(small_course.read_text() + DEADLINE + "nobody = 2026-04-01\n")
    stem = "{}-9 - {} - Mar {}, 2026 905 PM - work.zip"
    names = [stem.format(*each) for each in ((1, "Ada", 8), (2, "Bo Marsh", 8), (3, "Cy", 20))]
    written(tmp_path / "class", dict.fromkeys([*names, "undated.zip"], work_zip()))
    printed = cardlab("grade", "class", "--out", "out")
    results = results_in(tmp_path / "out").values()
    assert [(r["score"], r["days_late"], r["total"]) for r in results] == [
        (30, 1, 27), (30, 0, 30), (30, 13, 22.5), (30, None, 30),
    ]  # fmt: skip
    assert "No time stamp came with 1 hand-in" in printed
    assert "These extensions match no hand-in: nobody." in printed


def test_results_stay_tied_to_their_settings(cardlab, tmp_path, small_course, monkeypatch):
    written(tmp_path / "class", {"ada.zip": work_zip()})
    cardlab("grade", "class", "--out", "out")
    monkeypatch.chdir(written(tmp_path / "elsewhere", {}))
    assert "(1 unchanged)" in cardlab("grade", "../class", "--out", "../out")
    small_course.write_text(small_course.read_text() + DEADLINE)
    assert "has changed" in cardlab("export", "../out", "--gradebook", "any.csv", expect=2)


def test_an_extension_for_a_shared_name_holds_both(cardlab, tmp_path, small_course):
    small_course.write_text(small_course.read_text() + DEADLINE)
    names = [f"{n}-9 - Bo Marsh - Mar 8, 2026 905 PM - work.zip" for n in (1, 2)]
    written(tmp_path / "class", dict.fromkeys(names, work_zip()))
    assert cardlab("grade", "class", "--out", "out").count("“Bo Marsh” may be meant for it") == 2


def test_settings_and_parts_in_any_letter_case():
    text = "Title = 'X'\n[Parts]\nAssigned = ['Card']\n[POINTS]\nCard = 3"
    assert course_from(text, "x") == course_from(text.lower().replace("x", "X"), "x")
