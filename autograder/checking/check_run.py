"""Runs the checks on one program. Marks come only from a check that runs to its end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pytest

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.checking.collection import Check
from autograder.checking.failures import why_not_runnable
from autograder.checking.student import Student
from autograder.checking.verdicts import BadSyntax, Failure, OurFault, Remark, Verdict
from autograder.common.errors import GraderFault, UsageError
from autograder.sandbox.runner import Runner
from autograder.source.program import Program

HiddenCases = dict[str, catalogue.Tables]
Verdicts = dict[Check, Verdict]


class CheckRun:
    """Each check is run at most once, when its verdict is first asked for."""

    def __init__(
        self,
        program: Program,
        runner: Runner,
        checks: Sequence[Check],
        hidden: HiddenCases | None = None,
    ) -> None:
        self.program, self.runner, self.checks, self.hidden = program, runner, checks, hidden or {}
        self._verdicts: Verdicts = {}
        self._remembered: dict[object, Any] = {}
        self._served: set[str] = set()  # The parts that the present worker has been used for.
        self._failed: set[str] = set()  # Those of them that failed there.

    def checks_of(self, *parts: str) -> list[Check]:
        return [check for check in self.checks if check.part in parts]

    def verdict(self, check: Check) -> Verdict:
        if check not in self._verdicts:
            if self._failed - {check.part}:
                self._start_afresh()
            verdict = self._judge(check)
            # What another part left in the worker, such as a full memory, may be the cause.
            if verdict.status in ("failed", "crashed") and self._served - {check.part}:
                self._start_afresh()
                verdict = self._judge(check)
            self._verdicts[check] = verdict
            self._served.add(check.part)
            self._failed |= {check.part} if _may_be_an_effect(verdict) else set()
        return self._verdicts[check]

    def _start_afresh(self) -> None:
        self.runner.close()
        self._served, self._failed, self._remembered = set(), set(), {}

    def _judge(self, check: Check) -> Verdict:
        student = Student(self.runner, self.program, check.part, {}, self._remembered)
        verdict, hidden = run_once(check, student), self.hidden.get(check.part, {})
        if verdict.status != "passed" or student.cases_used.isdisjoint(hidden):
            return verdict
        again = run_once(check, replace(student, hidden=hidden, judged=[]))
        # Only public cases are kept, as any of them may be shown.
        return replace(again, hidden=again.status not in ("passed", "error"), tried=verdict.tried)


def run_once(check: Check, student: Student) -> Verdict:
    try:
        check.run(student)
    except (pytest.skip.Exception, pytest.xfail.Exception) as skipped:
        return Verdict("skipped", Remark(skipped.msg or ""))
    except (Exception, pytest.fail.Exception, SystemExit) as error:
        return replace(verdict_of(error, student), tried=student.judged)
    return Verdict("passed", tried=student.judged)


def verdict_of(error: BaseException, student: Student) -> Verdict:
    """The verdict of a check that ended with this exception."""
    if unrunnable := why_not_runnable(student.program, student.part):
        return unrunnable.verdict
    if isinstance(error, Failure):
        verdict = error.verdict
        is_known = verdict.mistake is None or verdict.mistake in catalogue.mistakes(
            student.program.assignment
        )
        return verdict if is_known else replace(verdict, mistake=None)
    if isinstance(error, AssertionError | pytest.fail.Exception):
        remark = Remark(str(error) or "An assertion in this check is not true.")
        return Verdict("failed", remark, example=student.last_call)
    if isinstance(error, GraderFault | UsageError):
        return Verdict("error", OurFault(str(error)))
    return Verdict("error", OurFault(repr(error)))


def verdicts_for_student(run: CheckRun, parts: Sequence[str]) -> Verdicts:
    """The verdicts as a kit gives them.

    A kit has no solutions to try. So a failure that an earlier part may have caused is marked as
    waiting for that part.
    """
    verdicts: Verdicts = {}
    for part in parts:
        own = {check: run.verdict(check) for check in run.checks_of(part)}
        doubtful = [check for check, verdict in own.items() if _may_be_an_effect(verdict)]
        earlier = run.checks_of(*run.program.rests_on(part)) if doubtful else []
        failing = (c.part for c in earlier if not c.is_style and not run.verdict(c).is_settled)
        verdicts |= own
        if broken := list(dict.fromkeys(failing)):
            with run.runner.isolated() as runner:
                # What fails in just the same way without those parts never used them.
                without = CheckRun(_disabled(run.program, broken), runner, run.checks)
                for check in (check for check in doubtful if without.verdict(check) != own[check]):
                    verdicts[check] = waiting(own[check], broken[0])
    return with_waivers(verdicts, run.program.course)


def with_waivers(verdicts: Verdicts, course: Course) -> Verdicts:
    """The verdicts, with each waived check passed.

    Call it last, so that a real fault behind a waived check still counts as a broken part.
    """
    waived = Verdict("passed", Remark("This check is waived: everyone gets its marks."))
    return {check: waived if check.id in course.waived else v for check, v in verdicts.items()}


def waiting(verdict: Verdict, part: str) -> Verdict:
    return replace(verdict, status="waiting", mistake=None, waiting_on=part)


def _may_be_an_effect(verdict: Verdict) -> bool:
    return verdict.is_failure and not isinstance(verdict.finding, BadSyntax)


def _disabled(program: Program, parts: list[str]) -> Program:
    sources = {p: "" if program.syntax_error(p) else program.sources.get(p, "") for p in parts}
    return program.with_modules(
        {
            part: f"{source}\n{program.parts[part].defines[0]} = None\n"
            for part, source in sources.items()
        }
    )
