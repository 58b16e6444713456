"""Grading one submission as staff: hidden cases, and a mistake costs marks only in its own part.

A check that fails after an earlier part has failed is tried again on the reference version of
that part. Such a worker holds answers, so nothing that it says is shown: only its status, and
a mistake's name from our own list.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.assignment.parts import TESTS
from autograder.checking.check_run import CheckRun, Verdicts, with_waivers
from autograder.checking.collection import Check
from autograder.checking.inquiry import Inquiry, with_replays, with_reviews
from autograder.checking.repairs import Repair
from autograder.checking.verdicts import Crash, OurFault, Remark, Verdict
from autograder.sandbox.runner import Runner
from autograder.source.program import Program, program_of
from autograder.staff.cases import hidden_cases
from autograder.staff.grade.marking_tests import mark_tests
from autograder.staff.grade.repairing import smallest_repair
from autograder.staff.grade.stand_ins import stand_in
from autograder.submission import Submission
from autograder.submission.flags import Flag
from autograder.wording.marking import assigned_checks, render
from autograder.wording.results import Result

_MISSING_NAME = ("AttributeError", "NameError", "ImportError")


class PartGrade(NamedTuple):
    verdicts: Verdicts
    flags_for_staff: list[Flag]

    @property
    def is_sound(self) -> bool:
        return all(verdict.is_settled for verdict in self.verdicts.values())


def grade_submission(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Result:
    marks_tests = not parts and TESTS in course.marked
    parts = parts or [name for name in course.marked if name != TESTS]
    program = program_of(submission, course)
    run = CheckRun(
        program, runner, assigned_checks(course), hidden_cases(course.assignment, course.seed)
    )
    grades: dict[str, PartGrade] = {}
    for part in parts:
        grades = _with_part(run, part, grades)
    verdicts = {c: verdict for part in parts for c, verdict in grades[part].verdicts.items()}
    verdicts = with_waivers(verdicts, course)
    flags = list(dict.fromkeys(flag for part in parts for flag in grades[part].flags_for_staff))
    inquiry = with_replays(Inquiry(program, verdicts), runner)
    repairs = {part: _repair(run, part, grades) for part in inquiry.failing_parts}
    inquiry = with_reviews(replace(inquiry, repairs=repairs), inquiry.passing_parts)
    if marks_tests:
        of_tests, about_tests = mark_tests(submission, course, runner)
        inquiry = replace(inquiry, verdicts=verdicts | with_waivers(of_tests, course))
        parts, flags = [*course.marked], [*flags, *about_tests]
    return render(submission, course, inquiry, runner.incidents, parts, flags, is_for_staff=True)


def _repair(run: CheckRun, part: str, grades: dict[str, PartGrade]) -> Repair | None:
    """With any broken earlier part replaced, so that the credit depends on this part alone."""
    earlier = [name for name in run.program.rests_on(part) if run.checks_of(name)]
    for name in earlier:
        grades = _with_part(run, name, grades)
    broken = [name for name in earlier if not grades[name].is_sound]
    return smallest_repair(
        _with_stand_ins(run.program, broken), run.runner, grades[part].verdicts, run.hidden
    )


def _with_stand_ins(program: Program, parts: list[str]) -> Program:
    stand_ins = (stand_in(program.course, part, program.sources.get(part, "")) for part in parts)
    swapped = {name: source for modules in stand_ins for name, source in modules.items()}
    return program.with_modules(swapped) if parts else program


def _with_part(run: CheckRun, part: str, grades: dict[str, PartGrade]) -> dict[str, PartGrade]:
    """The grades so far, with this part's and any earlier ones that it called for."""
    if part in grades:
        return grades
    program, checks = run.program, run.checks_of(part)
    # Past the first failure, a check is tried on the solutions first: a broken part may hang.
    failing = list(dropwhile(lambda check: run.verdict(check).is_settled, checks))
    can_retry = failing and program.is_started(part) and not program.syntax_error(part)
    written = [name for name in program.rests_on(part) if run.checks_of(name)] if can_retry else []
    for name in written:
        grades = _with_part(run, name, grades)
    broken = [p for p in written if not grades[p].is_sound]
    retried, flags = _retry(run, failing, broken, written) if broken else ({}, [])
    verdicts = {
        check: _better(run, check, retried[check], broken)
        if check in retried
        else run.verdict(check)
        for check in checks
    }
    if any(_lacks_a_name(v) and v != run.verdict(check) for check, v in retried.items()):
        flags.append(Flag("broken-insides", part, (broken[0],)))
    return grades | {part: PartGrade(verdicts, flags)}


def _retry(run: CheckRun, checks: list[Check], broken: list[str], written: list[str]) -> PartGrade:
    program, verdicts, flags = run.program, Verdicts(), []
    # Sound parts are kept at first, since this one may use helpers that they add.
    for replaced in (broken, written) if broken != written else (broken,):
        with run.runner.isolated() as runner:
            retry = CheckRun(_with_stand_ins(program, replaced), runner, checks, run.hidden)
            for check in checks:
                earlier = verdicts.get(check)
                if earlier is None or (not earlier.is_settled and retry.verdict(check).is_settled):
                    verdicts[check] = retry.verdict(check)
        # What it tried could itself spell out an answer.
        if runner.incidents.refused.keys() - run.runner.incidents.refused:
            flags.append(Flag("forbidden-in-retry"))
    return PartGrade(verdicts, flags)


def _better(run: CheckRun, check: Check, retried: Verdict, broken: list[str]) -> Verdict:
    if retried.status == "passed":
        return Verdict("passed", replaced=tuple(broken))
    own = run.verdict(check)
    if retried == own or own.is_settled or own.status == "error" or _lacks_a_name(retried):
        return own
    if retried.status == "error":
        return Verdict("error", OurFault("it failed while trying this again"))
    if retried.status == "todo":
        return Verdict("todo", Remark("This reaches a TODO that is not done yet."))
    return replace(own, status=retried.status, mistake=retried.mistake, replaced=tuple(broken))


def _lacks_a_name(verdict: Verdict) -> bool:
    if not isinstance(verdict.finding, Crash) or verdict.mistake:
        return False
    raised = verdict.finding.left_out[1] if verdict.finding.left_out else verdict.finding.raised
    return raised.kinds[0] in _MISSING_NAME
