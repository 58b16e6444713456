"""What the instructor should know about a class, but that holds no total."""

from collections.abc import Iterator, Sequence

from autograder.common.escaping import counted
from autograder.staff.marks.final import ClassRules, Final


def notices(finals: Sequence[Final], rules: ClassRules) -> Iterator[str]:
    course, deadline = rules.course, rules.course.deadline
    results = [final.result for final in finals]
    for result in results:
        if (override := result["override"]) is not None and override < result["score"]:
            student, score = result["student"], result["score"]
            yield f"{student}: override {override:g} replaces a higher score, {score:g}."
    if groups := sorted(course.groups.keys() - rules.roster.groups.values()):
        yield f"These groups match no hand-in: {', '.join(groups)}."
    in_folders = [r for r in results if r["days_late"] is None and r["source"] == "folder"]
    if in_folders and deadline.due:
        yield (
            f"No time stamp came with {counted(len(in_folders), 'hand-in')}. "
            "For any that was late, fill in days_late in marks.csv."
        )
    own = [each for each in rules.extensions if each.key in deadline.extensions]
    if unused := [each.key for each in own if not each.owners]:
        yield f"These extensions match no hand-in: {', '.join(unused)}."
    if early := [each.key for each in own if deadline.due and each.until < deadline.due]:
        yield f"These extensions are before the due date, so they are not used: {', '.join(early)}."
    used = sorted(f"{each.key} to {each.until:%d %B}" for each in own if each.owners)
    if course.stage and used:
        yield f"Extensions for the stage {course.stage.name}: {', '.join(used)}."
    if not deadline.percent_per_day and any(result["days_late"] for result in results):
        yield "Some hand-ins are late, but nothing is taken off: percent_per_day is not set."
