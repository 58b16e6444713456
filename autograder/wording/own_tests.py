"""Tells a student how good their own tests are."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.checking.test_runs import TestEnding
from autograder.checking.test_strength import strength_of
from autograder.checking.verdicts import SETTLED
from autograder.common.escaping import counted
from autograder.common.syntax import body_of
from autograder.sandbox.runner import Runner
from autograder.source.program import program_of
from autograder.submission import Submission
from autograder.submission.own_tests import helpers_of, own_tests, replaced_tests, tests_of
from autograder.wording.marking import assigned_checks
from autograder.wording.messages import listed_as_code
from autograder.wording.results import Result


class AboutTests(NamedTuple):
    paragraphs: list[str]
    has_failure: bool = False


def about_tests(
    work: Submission, course: Course, runner: Runner, result: Result, lesson: str
) -> AboutTests:
    """A paragraph for each part that passes, and for which the student has written tests."""
    passing = (p for p in result["parts"] if all(c["status"] in SETTLED for c in p["checks"]))
    names = [p["name"] for p in passing if p["name"] in course.tested and tests_of(p["name"], work)]
    measured = [name for name in names if own_tests(work).keys() & tests_of(name, work).keys()]
    reports = [_report(work, course, runner, name) for name in measured]
    paragraphs = [text for text, _ in reports]
    if rest := listed_as_code(name for name in names if name not in measured):
        paragraphs.append(f"You can now write tests of your own for {rest}: see {lesson}.")
    return AboutTests(paragraphs, any(has_failure for _, has_failure in reports))


def _report(work: Submission, course: Course, runner: Runner, part: str) -> tuple[str, bool]:
    program, tests = program_of(work, course), tests_of(part, work)
    checks = [check for check in assigned_checks(course) if check.part == part]
    outcomes, caught, missed = strength_of(
        program, part, tests | helpers_of(tests, work), checks, runner
    )
    failing = {t: each for t, each in outcomes.items() if each.status not in ("passed", "skipped")}
    lines = [_failing(work, test, outcome) for test, outcome in [*failing.items()][:2]]
    if len(failing) > 2:
        lines.append(f"{counted(len(failing) - 2, 'more test')} of yours also did not pass.")
    lines += [*replaced_tests(tests), *_oversights(tests)][:3]
    if not outcomes:
        how = "A test is a function whose name starts with `test_`."
        return f"No test for `{part}` could be run. {how}", False
    if total := len(caught) + len(missed):
        tried = f"We tried your tests on {counted(total, 'version')} of `{part}` with a small bug."
        lines += [tried, f"Your tests catch {len(caught)} of {total}."]
    if missed:
        lines[-1] += (
            f" They miss a bug that we put on this line:\n    {program.quote((part, missed[0]))}"
        )
    return "\n".join(lines), bool(failing)


def _oversights(tests: dict[str, str]) -> Iterator[str]:
    nodes = [n for source in tests.values() for top in body_of(source) for n in ast.walk(top)]
    used = {getattr(node, "id", getattr(node, "attr", "")) for node in nodes}
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("test"):
            if node.name not in used and any(isinstance(n, ast.Assert) for n in ast.walk(node)):
                yield f"`{node.name}` was not run. A test's name must start with `test_`."
        elif isinstance(node, ast.Attribute) and re.fullmatch(r"_+[a-z]\w*(?<!__)", node.attr):
            yield (
                f"A test uses the private name `{node.attr}`. Other correct code may not have "
                "that name, so use only public names."
            )


def _failing(work: Submission, test: str, outcome: TestEnding) -> str:
    file, _, name = test.partition("::")
    origin = work.origins.get(file.removesuffix(".py"), file)
    where = f"{origin}, line {outcome.line}" if outcome.line else origin
    error = outcome.error.partition("\n")[0]
    if outcome.status == "stopped" or error.startswith("TooManyLines"):
        return f"Your test `{name or file}` did not finish ({where})."
    if not name:
        return f"Your tests could not be started ({where}): {error}"
    return (
        f"Your test `{name}` fails, but that part passes all our checks. So look at the test "
        f"({where}): {error}"
    )
