"""All that a student can ask about their work. Each method returns a value, and prints nothing."""

import math
import sys
from collections.abc import Callable, Container, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from autograder.activities.activity import Turn, Work, function_of
from autograder.assignment.course import Course, Limits
from autograder.checking.inquiry import with_repairs
from autograder.sandbox.runner import Runner
from autograder.source.program import Program, program_of
from autograder.student import handing_in
from autograder.submission import Submission
from autograder.wording import hints, own_tests, tracing
from autograder.wording.marking import examine, render
from autograder.wording.report import Report
from autograder.wording.terminal import first_to_fix
from autograder.wording.warm_ups import examine_warm_up, warm_up_named, warm_up_result

if TYPE_CHECKING:
    from autograder.student.running import Ran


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

    def check(self, parts: Sequence[str] = ()) -> Report:
        """These parts, or all. It leaves out the search for the faulty line, which takes longer."""
        inquiry = examine(self.work, self.course, self._runner, parts)
        return Report(
            render(self.work, self.course, inquiry, self._runner.incidents, parts), inquiry
        )

    def locate(self, report: Report, in_every_part: bool = False) -> Report:
        """The same report, with the line to look at in the first part that fails."""
        first, parts = first_to_fix(report.result), report.inquiry.failing_parts
        if not in_every_part:
            parts = [part for part in parts if first and part == first[0]]
        inquiry = with_repairs(report.inquiry, self._runner, parts)
        checked = [part["name"] for part in report.result["parts"]]
        result = render(self.work, self.course, inquiry, self._runner.incidents, checked)
        return Report(result, inquiry)

    def own_tests(self, report: Report, lesson: str = "lessons/testing.md") -> own_tests.AboutTests:
        return own_tests.about_tests(self.work, self.course, self._runner, report.result, lesson)

    def hint(self, part: str, folder: Path, asked: int | None = None) -> hints.Hints:
        """`folder` remembers how far the hints are, unless the caller counts what was `asked`."""
        return hints.hint_now(self.work, self.course, self._runner, part, folder, asked)

    def trace(self, parts: Sequence[str] = ()) -> str:
        return tracing.trace_of(self.check(parts))

    def trace_code(self, code: str) -> str:
        return tracing.trace_code(self.work, self.course, self._runner, code)

    def warm_up(self, name: str, source: str, origin: str) -> Report:
        warm_up = warm_up_named(name, self.course)
        inquiry = examine_warm_up(warm_up, source, origin, self.course, self._runner)
        return Report(warm_up_result(inquiry, self._runner), inquiry)

    def submit(self, read: Callable[[str], bytes | None], names: Sequence[str]) -> handing_in.Zip:
        """A complete copy. `names` are the student's files. No code is run."""
        return handing_in.make_zip(self.work, self.course, read, names)

    def receipt(self, made: handing_in.Zip) -> handing_in.Receipt:
        """What grading will find in that very zip."""
        with Workspace(made.as_handed_in(self.course), self.course) as handed_in:
            result = handed_in.check().result
        return handing_in.receipt(self.work, handed_in.work, self.course, result)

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
