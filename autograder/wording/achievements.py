"""What a student has achieved: a finish line, a part, a stage, or the whole lab."""

from typing import NamedTuple

from autograder.assignment.catalogue import filled_in
from autograder.assignment.course import Course
from autograder.checking.verdicts import SETTLED
from autograder.wording.report import Report
from autograder.wording.results import PartResult
from autograder.wording.stages import StageView
from autograder.wording.terminal import first_to_fix


class Achievement(NamedTuple):
    text: str = ""
    parts: tuple[str, ...] = ()  # Those that pass, and are now worth a review and a quiz.


def achievement_in(report: Report, view: StageView) -> Achievement:
    """Nothing is said while something is wrong: the student has enough to think about."""
    program, parts = report.inquiry.program, {p["name"]: p for p in report.result["parts"]}
    course, names = program.course, list(parts)
    if (first := first_to_fix(report.result)) is None:
        return Achievement(_all_done(course, names, view), tuple(names))
    part, check = first
    if check["status"] != "todo":
        return Achievement()
    if program.is_started(part):
        return Achievement(_finish_line(course, parts[part]))
    if any(map(program.is_started, names[names.index(part) :])):  # It was only started again.
        return Achievement()
    just_done = names[: names.index(part)][-1:]
    return Achievement(" ".join(_part_done(course, each) for each in just_done), tuple(just_done))


def _part_done(course: Course, part: str) -> str:
    assignment = course.assignment
    written = f"You have written {', '.join(assignment.parts[part].todos)}."
    said = filled_in(assignment, assignment.table("achievements")[part]["done"])
    return f"{part} is done. {said or written}"


def _all_done(course: Course, parts: list[str], view: StageView) -> str:
    assignment = course.assignment
    if parts != view.parts:
        return " ".join(_part_done(course, part) for part in parts)
    if view.later:
        following = view.later[0]
        return (
            f"You have finished the code for {view.shown[-1].name}. The next stage is "
            f"{following.name}: {', '.join(following.parts)}."
        )
    is_whole_lab = parts == list(assignment.parts) and assignment.description.done
    said = filled_in(assignment, assignment.description.done) if is_whole_lab else ""
    if len(parts) == 1:
        said = said or _part_done(course, parts[0])
    left = (
        "Now answer the written questions, and hand in." if course.questions else "Now hand it in."
    )
    return " ".join(filter(None, ["You have finished all the code of this lab.", said, left]))


def _finish_line(course: Course, part: PartResult) -> str:
    """One that has just been crossed: the check that follows it does not pass yet."""
    passes = {c["id"].partition(".")[2]: c["status"] in SETTLED for c in part["checks"]}
    names = list(passes)
    for checks, text in reversed(
        course.assignment.table("achievements")[part["name"]]["finish_lines"]
    ):
        if checks and all(passes.get(name) for name in checks):
            following = names[max(map(names.index, checks)) + 1 :][:1]
            is_new = not any(map(passes.__getitem__, following))
            return filled_in(course.assignment, text) if is_new else ""
    return ""
