"""Gives hints one at a time, remembering in the student's folder how far they are."""

import json
import textwrap
from contextlib import suppress
from pathlib import Path

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.feedback.marking import assigned_checks, render
from autograder.feedback.results import CheckResult
from autograder.feedback.terminal import first_to_fix, title_of
from autograder.grading.check_run import CheckRun, verdicts_for_student
from autograder.grading.inquiry import Inquiry
from autograder.sandbox.runner import Runner
from autograder.source.program import program_of
from autograder.submission import Submission

_STATE = ".cardlab-hints.json"
_UNREADABLE = [
    "Python names the line where it noticed the trouble. The cause is often on the line above.",
    "Count the brackets and the quotation marks there. A line that opens a block ends with a "
    "colon, and all the lines of one block start at the same distance from the margin.",
]


def hints_for(part: str, failing: CheckResult | None) -> list[str]:
    """Those for the failing check, and then the part's outline."""
    if failing and failing["mistake"] == "syntax-error":
        return _UNREADABLE
    own = catalogue.check_hints(failing["id"]) if failing else []
    return own + catalogue.hints(part)[-1:] if own else catalogue.hints(part)


def hint_now(
    work: Submission,
    course: Course,
    runner: Runner,
    part: str,
    folder: Path,
    asked: int | None = None,
) -> str:
    """For this part's first failure, or with no part named, for the first of all."""
    run = CheckRun(program_of(work, course), runner, assigned_checks(course))
    for name in [part] if part else course.assigned:
        inquiry = Inquiry(run.program, verdicts_for_student(run, [name]))
        if found := first_to_fix(render(work, course, inquiry, runner.incidents, [name])):
            check = found[1]
            if earlier := check["waiting_on"]:
                waiting = f"{name} is waiting on {earlier}, so start there.\n"
                return waiting + hint_now(work, course, runner, earlier, folder, asked)
            if not run.program.is_started(name):
                return next_hint(name, folder, None, asked)
            now = (
                f"{'Next to do' if check['status'] == 'todo' else 'Failing now'}: {title_of(check)}"
            )
            return f"{one_line(now)}\n\n{next_hint(name, folder, check, asked)}"
    if not part:
        return "All checks pass, so there is nothing to hint at."
    return f"Every check of {part} passes.\n\n{next_hint(part, folder, None, asked)}"


def next_hint(
    part: str, folder: Path, failing: CheckResult | None = None, asked: int | None = None
) -> str:
    """All the hints seen so far, and one more. If the caller counts how often they were `asked`
    for, nothing is stored."""
    hints, seen = hints_for(part, failing), dict[str, int]()
    key = part if failing is None else "syntax" if hints is _UNREADABLE else failing["id"]
    with suppress(OSError, ValueError, TypeError, AttributeError):
        seen = {name: int(n) for name, n in json.loads((folder / _STATE).read_bytes()).items()}
    seen[key] = min(max(asked or seen.get(key, 0) + 1, 1), len(hints))
    with suppress(OSError):  # In a read-only folder, the first hint is still worth giving.
        if asked is None:
            write_atomically(folder / _STATE, json.dumps(seen))
    indented = textwrap.TextWrapper(78, "  ", "  ")
    shown = [
        f"Hint {number} of {len(hints)} for {part}:\n{indented.fill(hint)}"
        for number, hint in enumerate(hints[: seen[key]], 1)
    ]
    return "\n\n".join(shown + (["Ask again for the next."] if seen[key] < len(hints) else []))
