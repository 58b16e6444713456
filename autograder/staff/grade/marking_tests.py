"""Marks a student's own tests, by the faulty versions of the solutions that they catch.

The worker holds answers, so nothing that it says is shown, apart from names that stand in the
student's own files.
"""

from functools import cache
from random import Random
from typing import Any

from autograder.assignment.course import Course
from autograder.assignment.folder import Assignment
from autograder.assignment.lessons import example_test
from autograder.assignment.parts import TESTS
from autograder.checking.check_run import Verdicts
from autograder.checking.collection import Check
from autograder.checking.test_runs import TestRuns, function_of
from autograder.checking.verdicts import OurFault, Remark, Verdict
from autograder.common import syntax
from autograder.common.errors import GraderFault
from autograder.common.text_files import read_toml
from autograder.sandbox.runner import Runner
from autograder.source.program import Program, solution_of
from autograder.staff.grade.stand_ins import stand_in
from autograder.submission import Submission
from autograder.submission.flags import Flag
from autograder.submission.own_tests import helpers_of, own_tests, replaced_tests, tests_of

# Gives every changed version the same outside, so that only its behaviour can tell it from another.
_DISGUISE = """
def _disguise():
    from functools import wraps
    from types import FunctionType

    def like(original, changed):
        return wraps(original)(lambda *given, **named: changed(*given, **named))

    for name, original in _before.items():
        changed = globals()[name]
        if changed is not original and isinstance(original, FunctionType):
            globals()[name] = like(original, changed)
        elif changed is not original and isinstance(original, type):
            changed.__doc__ = original.__doc__
            for member, method in vars(original).items():
                if isinstance(method, FunctionType):
                    setattr(changed, member, like(method, getattr(changed, member)))
_disguise()
"""
_beyond_the_example: dict[tuple[Assignment, str], list[str]] = {}


@cache
def versions(assignment: Assignment) -> dict[str, Any]:
    return read_toml(assignment.folder / "cases" / "faulty_versions.toml")


def correct_versions(assignment: Assignment, part: str, solution: str) -> list[str]:
    own = versions(assignment)[part]
    others = (f"{solution}\n{own['choosing']}{each}\n" for each in own.get("also_correct", ()))
    return [solution, *others]


def changed(assignment: Assignment, part: str, correct: str, fault: str) -> str:
    """The correct source with this fault added. With no fault named, the change is harmless."""
    own = versions(assignment)[part]
    change = own["faulty"][fault] if fault else own["harmless"]
    return f"{correct}\n_before = dict(globals())\n{own.get('shared', '')}{change}\n{_DISGUISE}"


def _solutions_with_helpers(work: Submission, course: Course) -> Program:
    """The student's tests may import the helpers that they added to any part."""
    modules = {name: source for name, source in work.modules.items() if name not in own_tests(work)}
    for part in course.assignment.parts:
        modules |= stand_in(course, part, work.modules.get(part, ""))
    modules.pop("__init__", None)
    return Program(modules, solution_of(course).course)


def checks_of_tests(course: Course) -> list[Check]:
    parts = course.tested if course.tests_points else []
    return [Check(f"{TESTS}.{p}", TESTS, f"Your tests for {p} catch faulty code", 1) for p in parts]


def mark_tests(work: Submission, course: Course, runner: Runner) -> tuple[Verdicts, list[Flag]]:
    """The verdicts, and any flags for staff."""
    verdicts, flags = Verdicts(), []
    for check, part in zip(checks_of_tests(course), course.tested, strict=False):
        with runner.isolated() as own:
            try:
                verdicts[check], about_it = _verdict(work, part, course, own)
                flags += about_it
            except GraderFault as fault:
                verdicts[check] = Verdict("error", OurFault(str(fault)))
        if own.incidents.refused:
            flags.append(Flag("forbidden-in-tests", TESTS, (part,)))
    return verdicts, flags


def _verdict(
    work: Submission, part: str, course: Course, runner: Runner
) -> tuple[Verdict, list[Flag]]:
    tests = tests_of(part, work)
    if not tests.keys() & own_tests(work):
        return Verdict("todo", Remark(f"No test of your own was found in test_{part}.py.")), []
    faults = _faults_to_catch(course, part, runner)
    runs = TestRuns(
        _solutions_with_helpers(work, course), part, tests | helpers_of(tests, work), runner
    )
    caught, uncounted = _caught(runs, faults, course.seed)
    said = [f"Your tests catch {len(caught)} of the {len(faults)} faulty versions that count."]
    if missed := [fault for fault in faults if fault not in caught]:
        said.append(f"Your tests miss this one: {missed[0]}.")
    for name in (n for n in tests if isinstance(syntax.parse(tests[n]), SyntaxError)):
        said.append(f"Python cannot read {work.origins.get(name, name)}.")
    written = "".join(tests.values())
    if names := sorted({n for n in map(function_of, uncounted) if f"def {n}(" in written}):
        said.append(
            f"These do not pass on correct code, so they do not count: {', '.join(names[:5])}."
        )
    elif uncounted:
        said.append("A file of tests fails when it is imported, so none of it counts.")
    said += replaced_tests(tests)[:2]
    share = len(caught) / (len(faults) or 1)
    verdict = Verdict("failed" if missed else "passed", Remark(" ".join(said)), share=share)
    if missed and runs.needs_more_than_the_sandbox:
        return verdict, [Flag("sandbox-lacks", TESTS, (f"a test for {part} could not run",))]
    return verdict, []


def _faults_to_catch(course: Course, part: str, runner: Runner) -> list[str]:
    assignment = course.assignment
    if (assignment, part) not in _beyond_the_example:
        faults, example = (
            [*versions(assignment)[part]["faulty"]],
            {f"test_{part}": example_test(assignment, part)},
        )
        with runner.isolated() as fresh:
            caught, uncounted = _caught(
                TestRuns(solution_of(course), part, example, fresh), faults, ""
            )
        if uncounted:
            raise GraderFault(f"the example test for {part} does not pass on the solution")
        _beyond_the_example[assignment, part] = [fault for fault in faults if fault not in caught]
    return _beyond_the_example[assignment, part]


def _caught(runs: TestRuns, faults: list[str], seed: str | None) -> tuple[set[str], set[str]]:
    """The faults that are caught, and the tests that do not count."""
    part, assignment = runs.part, runs.program.assignment
    # Where the task leaves a choice, the tests may follow the student's.
    choices = correct_versions(assignment, part, runs.program.sources[part])
    correct, outcomes = choices[0], runs.first(choices[0])
    for other in choices[1:] if _failing(outcomes) else ():
        if len(_failing(seen := runs.first(other))) < len(_failing(outcomes)):
            correct, outcomes = other, seen
    if _failing(outcomes) and len(choices) > 1:
        runs.first(correct)
    counted = {test for test, outcome in outcomes.items() if outcome.status == "passed"}
    uncounted, catchers = _failing(outcomes), dict[str, set[str]]()
    # Correct versions are mixed in, so that failing by chance, or on any change, earns nothing.
    order = [*faults, "", "", ""] if counted else []
    for fault in Random(f"{seed} {part}").sample(order, len(order)):
        seen = runs.on(changed(assignment, part, correct, fault))
        if fault:
            catchers[fault] = runs.catchers(seen)
        else:
            uncounted |= _failing(seen)
    return {fault for fault, found in catchers.items() if found & counted - uncounted}, uncounted


def _failing(outcomes: dict[str, Any]) -> set[str]:
    return {test for test, each in outcomes.items() if each.status not in ("passed", "skipped")}
