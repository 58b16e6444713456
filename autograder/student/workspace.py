"""All that a student can ask about their work. Each method returns a value, and prints nothing."""

import math
import sys
from collections.abc import Callable, Container, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from autograder.activities.activity import Turn, Work, function_of
from autograder.assignment.course import Course, Limits
from autograder.checking.inquiry import Inquiry, with_repairs, with_reviews
from autograder.common.errors import UsageError
from autograder.sandbox.runner import Runner
from autograder.source.program import Program, program_of
from autograder.submission import Submission
from autograder.wording.achievements import Achievement, achievement_in
from autograder.wording.marking import examine, part_by_part, render
from autograder.wording.report import Report
from autograder.wording.results import CheckResult
from autograder.wording.reviews import Advice, advice_on
from autograder.wording.stages import StageView, stage_view
from autograder.wording.terminal import first_to_fix

# What `check` does not need for its verdict is imported where it is used.
if TYPE_CHECKING:
    from autograder.student.handing_in import Receipt, Zip
    from autograder.student.quizzing import Quiz
    from autograder.student.running import Ran
    from autograder.wording.hints import Hints
    from autograder.wording.own_tests import AboutTests
    from autograder.wording.plans import Judgement


class Workspace:
    """The work as it is at one moment. Use it in a `with` block.

    `helpers` are modules to load even if no part imports them yet.
    """

    def __init__(self, work: Submission, course: Course, helpers: Container[str] = ()) -> None:
        self.work, self.course, self._helpers = work, course, helpers
        self._runners = ExitStack()

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self._runners.close()

    @cached_property
    def program(self) -> Program:
        return program_of(self.work, self.course, self._helpers)

    @cached_property
    def stage_view(self) -> StageView:
        return stage_view(self.program, datetime.now(timezone.utc))

    def check(self, parts: Sequence[str] = ()) -> Report:
        """These parts, or all of the stages so far. `locate` and `review` take longer."""
        parts = parts or self.stage_view.parts
        inquiry = examine(self.work, self.course, self._runner, parts)
        return Report(
            render(self.work, self.course, inquiry, self._runner.incidents, parts), inquiry
        )

    def locate(self, report: Report, in_every_part: bool = False) -> Report:
        """The same report, with the line to look at in the first part that fails."""
        first, parts = first_to_fix(report.result), report.inquiry.failing_parts
        if not in_every_part:
            parts = [part for part in parts if first and part == first[0]]
        return self._reworded(report, with_repairs(report.inquiry, self._runner, parts))

    def with_reviews(self, report: Report) -> Report:
        """The same report, with the review of each part that passes."""
        return self._reworded(report, with_reviews(report.inquiry, report.inquiry.passing_parts))

    def _reworded(self, report: Report, inquiry: Inquiry) -> Report:
        checked = [part["name"] for part in report.result["parts"]]
        result = render(self.work, self.course, inquiry, self._runner.incidents, checked)
        return Report(result, inquiry)

    def own_tests(self, report: Report, lesson: str = "lessons/testing.md") -> "AboutTests":
        from autograder.wording.own_tests import about_tests

        return about_tests(self.work, self.course, self._runner, report.result, lesson)

    def achievement(self, report: Report) -> Achievement:
        return achievement_in(report, self.stage_view)

    def review(self, parts: Sequence[str]) -> list[Advice]:
        """At most two suggestions, from among these parts. They must pass."""
        from autograder.source.review import most_useful, review_of

        found = [each for part in parts for each in review_of(self.program, part)]
        return [advice_on(self.program, each) for each in most_useful(found)]

    def hint(self, part: str, folder: Path, asked: int | None = None) -> "Hints":
        """`folder` remembers how far the hints are, unless the caller counts what was `asked`.

        With no part, it is for the first failure of all. With no failure, it gives the review.
        """
        from autograder.wording import hints

        if (found := self._first_failure(part)) is None:
            reason = f"Every check of {part} passes." if part else "All checks pass."
            return hints.Hints(
                [reason], review=self.review([part] if part else self.course.assigned)
            )
        given = hints.next_hints(*found, folder, asked)
        if part and part != given.part:
            waiting = f"{part} is waiting on {given.part}, so start there."
            return given._replace(reasons=[waiting, *given.reasons])
        return given

    def judge_order(self, part: str, order: str) -> "Judgement":
        """`order` has the letters of the plan that `hint` gives now."""
        from autograder.wording import hints, plans

        found = self._first_failure(part)
        if found is None or (plan := hints.ladder_for(*found).plan) is None:
            raise UsageError("There is no plan to put in order now. Ask for a hint, to see why.")
        return plans.judge(plan, order)

    def _first_failure(self, part: str) -> tuple[Report, str, CheckResult] | None:
        """In this part, or in the earlier one that it is waiting on."""
        parts = [part] if part else self.course.assigned
        for report in part_by_part(self.work, self.course, self._runner, parts):
            if found := first_to_fix(report.result):
                earlier = found[1]["waiting_on"]
                # The earlier part shows no failure if its failing checks are waived.
                return (self._first_failure(earlier) if earlier else None) or (report, *found)
        return None

    def quiz(self, part: str = "", number: int = 1) -> "Quiz":
        """With no part, it is on the last one that passes."""
        from autograder.student.quizzing import Quiz

        parts = [part] if part else self.course.assigned[::-1]
        for report in part_by_part(self.work, self.course, self._runner, parts):
            for passing in report.inquiry.passing_parts:
                return Quiz(self.program, self._runner, passing, number)
        reason = f"{part} does not pass yet" if part else "no part passes yet"
        raise UsageError(f"A quiz is about code that passes all its checks, and {reason}.")

    def trace(self, parts: Sequence[str] = ()) -> str:
        from autograder.wording import tracing

        return tracing.trace_of(self.check(parts))

    def trace_code(self, code: str) -> str:
        from autograder.wording import tracing

        return tracing.trace_code(self.work, self.course, self._runner, code)

    def warm_up(self, name: str, source: str, origin: str) -> Report:
        from autograder.wording.warm_ups import examine_warm_up, warm_up_named, warm_up_result

        warm_up = warm_up_named(name, self.course)
        inquiry = examine_warm_up(warm_up, source, origin, self.course, self._runner)
        return Report(warm_up_result(inquiry, self._runner), inquiry)

    def submit(self, read: Callable[[str], bytes | None], names: Sequence[str]) -> "Zip":
        """A complete copy. `names` are the student's files. No code is run."""
        from autograder.student import handing_in

        return handing_in.make_zip(self.work, self.course, read, names)

    def receipt(self, made: "Zip") -> "Receipt":
        """What grading will find in that very zip."""
        from autograder.student import handing_in

        with Workspace(made.as_handed_in(self.course), self.course) as handed_in:
            result = handed_in.check().result
        return handing_in.receipt(
            self.work, handed_in.work, result, handed_in.stage_view, self.course
        )

    def run(self, name: str, source: str) -> "Ran":
        """As the main program, in the browser."""
        from autograder.student.running import run_as_main

        return run_as_main(self.work, self.course, name, source)

    def for_activities(self, folder: Path | None = None, progress: TextIO | None = None) -> Work:
        limits = replace(self.course.limits, submission_seconds=math.inf)
        return Work(
            self.program, self._runners.enter_context(_new_runner(limits)), folder, progress
        )

    def play(self, seed: int, moves: list[str]) -> Turn:
        """Each turn is played again from the seed, which leaves nothing to keep in between."""
        turn: Turn = function_of(self.course.assignment, "play")(self._for_play, seed, moves)
        return turn

    @cached_property
    def _for_play(self) -> Work:
        return self.for_activities()

    @cached_property
    def _runner(self) -> Runner:
        return self._runners.enter_context(_new_runner(self.course.limits))


def _new_runner(limits: Limits) -> Runner:
    if sys.platform == "emscripten":
        from autograder.sandbox.browser_runner import BrowserRunner

        return BrowserRunner(limits)
    from autograder.sandbox.confinement import new_runner

    return new_runner(limits)
