"""Which of a part's functions a student needs help with."""

import ast

from autograder.assignment import catalogue
from autograder.assignment.part_help import FunctionHelp, help_for
from autograder.checking.replay import Replay
from autograder.common import syntax
from autograder.source.facts import has_work, written_code
from autograder.source.program import Program
from autograder.wording.results import CheckResult


def fitting_help(program: Program, part: str) -> dict[str, FunctionHelp]:
    """By function, for the way in which this student is solving the part."""
    assignment, code = program.assignment, written_code(program, part)
    functions = help_for(assignment, part).function
    return {f.name: f for f in functions if catalogue.fits(assignment, code, f.only, f.unless)}


def functions_to_write(program: Program, part: str) -> dict[str, ast.FunctionDef]:
    functions = syntax.functions_of(syntax.body_of(program.sources.get(part, "")))
    own = program.parts[part]
    return {
        function.name: function
        for owner, function in functions
        if function.name in own.todos and (owner is None or owner.name in own.defines)
    }


def is_blank(program: Program, part: str, name: str) -> bool:
    function = functions_to_write(program, part).get(name)
    return function is None or not has_work(function)


def failing_function(
    program: Program, part: str, check: CheckResult, replay: Replay, line: int
) -> str:
    """Empty if the check is about none, as with a rule for a whole class.

    `line` is where the check's call ended in this part, or 0.
    """
    helped, functions = fitting_help(program, part), functions_to_write(program, part)

    def around(number: int) -> list[str]:
        return [n for n, f in functions.items() if f.lineno <= number <= (f.end_lineno or 0)]

    if not program.is_started(part):
        return next(iter(helped or program.parts[part].todos))
    if check["status"] == "todo" and around(line):
        return around(line)[0]
    name = check["id"].partition(".")[2].partition("[")[0]
    named = [each.name for each in helped.values() if name in each.checks]
    if not named and any(each.checks for each in helped.values()):
        return ""
    ran = [each for module, number in replay.lines if module == part for each in around(number)]
    blank = [each for each in (*ran, *named) if is_blank(program, part, each)]
    where = check["where"]
    at_fault = around(where["line"]) if where and where["file"] == program.origin(part) else []
    named_and_ran = [each for each in reversed(ran) if each in named]
    likeliest = [*blank, *at_fault, *around(line), *named_and_ran, *named, *reversed(ran)]
    return next(iter(likeliest), "")
