"""In a course with stages: which of them a student is shown, and the total of each."""

from datetime import datetime
from typing import NamedTuple

from autograder.assignment.settings import Stage
from autograder.source.program import Program
from autograder.wording.results import Result, tidy


class Total(NamedTuple):
    label: str
    score: float
    max_score: float


class StageView(NamedTuple):
    parts: list[str]  # Those that are checked, when none is named.
    shown: tuple[Stage, ...] = ()
    later: tuple[Stage, ...] = ()


def stage_view(program: Program, now: datetime) -> StageView:
    """The stages up to the one that is due next, and any later one that has been started."""
    course = program.course
    stages = course.stages
    coming = (at for at, stage in enumerate(stages) if stage.due is None or stage.due >= now)
    last = next(coming, len(stages))
    earlier: set[str] = set()
    for at, stage in enumerate(stages):
        new = [part for part in stage.parts if part in course.points and part not in earlier]
        if any(map(program.is_started, new)):
            last = max(last, at)
        earlier.update(new)
    shown, later = stages[: last + 1], stages[last + 1 :]
    hidden = {p for stage in later for p in stage.parts} - {p for s in shown for p in s.parts}
    parts = [part for part in course.assigned if part not in hidden]
    return StageView(parts, shown, later) if parts else StageView(course.assigned, stages)


def totals(result: Result, view: StageView | None = None) -> list[Total]:
    """Of each stage. The whole course has one too, once there is work in all of its stages."""
    whole = Total("total", result["score"], result["max_score"])
    if view is None or not view.shown or [p["name"] for p in result["parts"]] != view.parts:
        return [whole] if len(result["parts"]) > 1 else []
    found = []
    for stage in view.shown:
        if parts := [part for part in result["parts"] if part["name"] in stage.parts]:
            score, most = sum(p["score"] for p in parts), sum(p["max_score"] for p in parts)
            found.append(Total(f"{stage.name} total", tidy(score), tidy(most)))
    has_whole = not view.later and len(found) > 1 and all(each.score for each in found)
    return [*found, whole] if has_whole else found
