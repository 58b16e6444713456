"""`trace`, for the terminal and the notebook alike."""

import ast
import re

from autograder.assignment.course import Course
from autograder.checking.failures import why_not_runnable
from autograder.checking.replay import Replay, replay
from autograder.checking.verdicts import Call
from autograder.common import syntax
from autograder.common.errors import UsageError
from autograder.common.escaping import for_terminal
from autograder.sandbox.runner import Runner
from autograder.source.program import Program, program_of
from autograder.source.queries import imported_names
from autograder.submission import Submission
from autograder.wording import messages, terminal
from autograder.wording.report import Report
from autograder.wording.traces import steps_text, steps_to_show

_CHAIN_KEY = "[item] is a node, -> points to the node below, and (name) is a variable for a node."
_LONGEST_CODE, _MOST_PRINTED = 5000, 30


def trace_of(report: Report) -> str:
    if (found := terminal.first_to_fix(report.result)) is None:
        return "No check fails, so there is nothing to trace. To trace any call, put it in quotes."
    part, check = found
    lines = [
        terminal.paint(f"{part}: {check['title']}", "bold"),
        for_terminal(check["message"]),
        "",
    ]
    if not check["steps"]:
        return "\n".join([*lines, "This check has no short call that can be shown line by line."])
    return "\n".join(
        [*lines, with_keys(check["steps"], report.replay_of(check), report.inquiry.program)]
    )


def trace_code(work: Submission, course: Course, runner: Runner, code: str) -> str:
    if len(code) > _LONGEST_CODE:
        raise UsageError(f"That is over {_LONGEST_CODE:,} characters. Trace something shorter.")
    if isinstance(tree := syntax.parse(code := code.strip()), SyntaxError):
        raise UsageError(f"{code!r} is neither a part nor Python code: {tree.msg}.")
    assignment = course.assignment
    named = {assignment.homes.get(node.id) for node in ast.walk(tree) if isinstance(node, ast.Name)}
    program = program_of(work, course, helpers=imported_names(code))
    parts = [part for part in assignment.parts if part in named]
    for part in assignment.with_upstream(*parts):
        if (part in parts or program.syntax_error(part)) and (
            failure := why_not_runnable(program, part)
        ):
            return for_terminal(messages.message_for(failure.verdict, program))
    seen = replay(program, runner, (parts or course.assigned[:1])[-1], Call("", code), "steps")
    if not seen.steps and not seen.error:
        return "It could not be traced: it did not finish, or it ended the program."
    return with_keys(
        steps_text(seen, program) or f"It raised {': '.join(seen.error or ())}", seen, program
    )


def keys_to(values: list[str], program: Program) -> list[str]:
    """The assignment's sentences on how to read these values."""
    keys = program.assignment.description.traces.keys
    return [key for pattern, key in keys.items() if any(re.search(pattern, v) for v in values)]


def with_keys(steps: str, seen: Replay, program: Program) -> str:
    shown = steps_to_show(seen, program)
    values = [seen.result]
    for step in shown:
        values += [step.call, step.returned, *step.changes.values()]
    keys = []
    states = (step.state.get(name) for step in shown for name in step.changes)
    if any(state and not isinstance(state, str) for state in states):
        keys.append(_CHAIN_KEY)
    keys += keys_to(values, program)
    printed = terminal.what_was_printed(seen.printed, _MOST_PRINTED)
    return for_terminal("\n\n".join(filter(None, [steps, "\n".join(printed), "\n".join(keys)])))
