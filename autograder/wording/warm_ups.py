"""Checks a warm-up as if it were a part of its own, worth nothing."""

import ast
from dataclasses import replace
from functools import partial

from autograder.assignment.course import Course
from autograder.assignment.lessons import WarmUp, warm_ups
from autograder.assignment.parts import Part
from autograder.checking.check_run import CheckRun
from autograder.checking.collection import Check
from autograder.checking.examples import call_of
from autograder.checking.inquiry import Inquiry, with_repairs, with_replays
from autograder.checking.student import Student
from autograder.common import syntax
from autograder.common.errors import UsageError, suggestion
from autograder.common.syntax import text_of
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Runner
from autograder.sandbox.worker.lab import Lab
from autograder.source.program import Program
from autograder.submission import Submission
from autograder.wording import terminal
from autograder.wording.marking import render
from autograder.wording.results import Result, checks_of


@Probe
def shown(lab: Lab, code: str) -> str:
    value = lab.run_example(code)
    return repr(value)[:200] if type(value) in (list, tuple) else str(lab.plain(value))


def warm_up_named(name: str, course: Course) -> WarmUp:
    known, name = warm_ups(course), name.replace("\\", "/").rpartition("/")[2].lower()
    if (name := name.removesuffix(".py")) not in known:
        raise UsageError(f"There is no warm-up called {name!r}. {suggestion(name, known)}")
    return known[name]


def examine_warm_up(
    warm_up: WarmUp, source: str, origin: str, course: Course, runner: Runner
) -> Inquiry:
    name, files = warm_up.name, {path: text.encode() for path, text in warm_up.files.items()}
    parts = {name: _as_part(warm_up)}
    program = Program({name: source}, course, {name: origin}, files, parts)
    checks = [
        Check(f"{name}.{number}", name, code, 1, function=partial(_expect, code, expected))
        for number, (code, expected) in enumerate(warm_up.calls, 1)
    ]
    run = CheckRun(program, runner, checks)
    inquiry = with_replays(Inquiry(program, {c: run.verdict(c) for c in checks}), runner)
    return with_repairs(inquiry, runner, inquiry.failing_parts)


def warm_up_result(inquiry: Inquiry, runner: Runner) -> Result:
    course = replace(inquiry.program.course, points=dict.fromkeys(inquiry.program.parts, 0))
    return render(Submission("you", course.assignment), course, inquiry, runner.incidents)


def warm_up_text(result: Result, commands: terminal.Commands) -> str:
    rows = "\n".join(map(terminal.check_row, checks_of(result)))
    if (found := terminal.first_to_fix(result)) is None:
        return f"{rows}\n\n{terminal.paint('That is right. Well done.', 'green')}"
    if all(check["status"] == "todo" for check in checks_of(result)):
        return "Not done yet: replace each `raise NotImplementedError` with your code."
    commands = commands._replace(hint="")  # A warm-up has no hints.
    lines = [rows, "", *terminal.failure(found[1]), terminal.where_to_look(result, commands)]
    return "\n".join(lines)


def _as_part(warm_up: WarmUp) -> Part:
    body = syntax.body_of(warm_up.starter)
    functions = [n for top in body for n in ast.walk(top) if isinstance(n, ast.FunctionDef)]
    todos = [each.name for each in functions if "NotImplementedError" in text_of(each)]
    defines = tuple(name for node in body for name in syntax.bound_names(node))
    return Part(warm_up.name, 0, (), defines, tuple(todos or defines), ())


def _expect(code: str, expected: str, student: Student) -> None:
    call = call_of(code)
    (got,) = student.attempts(shown, [[call.code]], lambda _: call)
    error = expected.removeprefix("raises ")
    if error == expected and got != expected:
        student.wrong(call, got, expected)
    elif error != expected and not isinstance(got, Raised):
        student.fail(f"{call} returned {got}; it should raise {error}.", call=call)
    elif error != expected and isinstance(got, Raised) and not got.is_a(error):
        student.wrong(call.saying(f"{call} should raise {error}, but"), got, expected)
