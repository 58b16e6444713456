"""`trace`, for the terminal and the notebook alike."""

import ast
import re

from autograder.assignment.course import Course
from autograder.assignment.parts import HOME_OF, PARTS, with_upstream
from autograder.common import syntax
from autograder.common.errors import UsageError
from autograder.common.escaping import for_terminal
from autograder.feedback import messages, terminal
from autograder.feedback.marking import examine, render
from autograder.feedback.results import Result
from autograder.feedback.traces import steps_text
from autograder.grading.failures import why_not_runnable
from autograder.grading.replay import replay
from autograder.grading.verdicts import Call
from autograder.sandbox.runner import Runner
from autograder.source.program import program_of
from autograder.source.queries import imported_names
from autograder.submission import Submission

_KEYS = {
    r"-> \[": "[item] is a node, -> leads to the one below, and (name) is a variable for it.",
    r"<[SHDC]\w+>": "A card is its suit and rank: <SA> is the ace of spades.",
}
_LONGEST_CODE, _MOST_PRINTED = 5000, 30


def trace_failure(work: Submission, course: Course, runner: Runner, parts: list[str]) -> str:
    result = render(work, course, examine(work, course, runner, parts), runner.incidents, parts)
    return trace_of(result)


def trace_of(result: Result) -> str:
    if (found := terminal.first_to_fix(result)) is None:
        return "No check fails, so there is nothing to trace. You can trace any call, in quotes."
    part, check = found
    lines = [
        terminal.paint(f"{part}: {check['title']}", "bold"),
        for_terminal(check["message"]),
        "",
    ]
    if not check["steps"]:
        return "\n".join([*lines, "There is no small call to step through here."])
    return "\n".join([*lines, _shown(check["steps"], check["printed"])])


def trace_code(work: Submission, course: Course, runner: Runner, code: str) -> str:
    if len(code) > _LONGEST_CODE:
        raise UsageError(f"That is over {_LONGEST_CODE:,} characters. Trace something shorter.")
    if isinstance(tree := syntax.parse(code := code.strip()), SyntaxError):
        raise UsageError(f"{code!r} is neither a part nor Python code: {tree.msg}.")
    named = {HOME_OF.get(node.id) for node in ast.walk(tree) if isinstance(node, ast.Name)}
    program = program_of(work, course, helpers=imported_names(code))
    parts = [part for part in PARTS if part in named]
    for part in with_upstream(*parts):
        if (part in parts or program.syntax_error(part)) and (
            failure := why_not_runnable(program, part)
        ):
            return for_terminal(messages.message_for(failure.verdict, program))
    seen = replay(program, runner, parts[-1] if parts else "card", Call("", code), "steps")
    if not seen.steps and not seen.error:
        return "It could not be traced: it did not finish, or it ended the program."
    return _shown(
        steps_text(seen, program) or f"It raised {': '.join(seen.error or ())}", seen.printed
    )


def _shown(steps: str, printed: str) -> str:
    key = "\n".join(text for pattern, text in _KEYS.items() if re.search(pattern, steps))
    sections = [steps, "\n".join(terminal.what_was_printed(printed, _MOST_PRINTED)), key]
    return for_terminal("\n\n".join(filter(None, sections)))
