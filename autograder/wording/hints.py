"""Gives hints one at a time, remembering in the student's folder how far they are."""

import json
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.checking.check_run import CheckRun, verdicts_for_student
from autograder.checking.inquiry import Inquiry, with_replays
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.sandbox.runner import Runner
from autograder.source.facts import written_code
from autograder.source.program import Program, program_of
from autograder.submission import Submission
from autograder.wording.marking import assigned_checks, render
from autograder.wording.results import CheckResult
from autograder.wording.terminal import first_to_fix, title_of

_STATE = ".cardlab-hints.json"
_UNREADABLE = [
    "Python names the line where it noticed the trouble. The cause is often on the line above.",
    "Count the brackets and the quotation marks there. A line that opens a block ends with a "
    "colon, and all the lines of one block start at the same distance from the margin.",
]


class Hints(NamedTuple):
    reasons: list[str]  # Sentences that say what the hints are about.
    part: str = ""
    shown: Sequence[str] = ()  # All that were seen so far, and one more.
    total: int = 0
    lead: Sequence[str] = ()  # A line with a certain fault, and what that is.


def hints_text(hints: Hints, how_to_go_on: str) -> str:
    indented = textwrap.TextWrapper(78, "  ", "  ")
    paragraphs = ["\n".join(map(one_line, hints.reasons))]
    if hints.lead:
        paragraphs.append("\n".join(indented.fill(one_line(line)) for line in hints.lead))
    for number, hint in enumerate(hints.shown, 1):
        paragraphs.append(
            f"Hint {number} of {hints.total} for {hints.part}:\n{indented.fill(hint)}"
        )
    if len(hints.shown) < hints.total:
        paragraphs.append(how_to_go_on)
    elif hints.shown:
        paragraphs.append("That is the last hint.")
    return "\n\n".join(filter(None, paragraphs))


def hints_for(program: Program, part: str, failing: CheckResult | None) -> list[str]:
    """The hints for the failing check, and then the part's outline."""
    if failing and failing["mistake"] == "syntax-error":
        return _UNREADABLE
    assignment, code = program.assignment, written_code(program, part)
    own = catalogue.check_hints(assignment, failing["id"], code) if failing else []
    general = catalogue.hints(assignment, part, code)
    return own + general[-1:] if own else general


def hint_now(
    work: Submission,
    course: Course,
    runner: Runner,
    part: str,
    folder: Path,
    asked: int | None = None,
) -> Hints:
    """The next hint for this part's first failure, or with no part named, for the first of all."""
    run = CheckRun(program_of(work, course), runner, assigned_checks(course))
    for name in [part] if part else course.assigned:
        inquiry = with_replays(Inquiry(run.program, verdicts_for_student(run, [name])), runner)
        if found := first_to_fix(render(work, course, inquiry, runner.incidents, [name])):
            check = found[1]
            if earlier := check["waiting_on"]:
                hints = hint_now(work, course, runner, earlier, folder, asked)
                waiting = f"{name} is waiting on {earlier}, so start there."
                return hints._replace(reasons=[waiting, *hints.reasons])
            if not run.program.is_started(name):
                return _next_hints(run.program, [], name, folder, None, asked)
            state = "Next to do" if check["status"] == "todo" else "Failing now"
            reasons = [f"{state}: {title_of(check)}"]
            hints = _next_hints(run.program, reasons, name, folder, check, asked)
            return hints._replace(lead=check["where_text"].splitlines())
    if not part:
        return Hints(["All checks pass, so there is nothing to hint at."])
    return _next_hints(run.program, [f"Every check of {part} passes."], part, folder, None, asked)


def _next_hints(
    program: Program,
    reasons: list[str],
    part: str,
    folder: Path,
    failing: CheckResult | None,
    asked: int | None,
) -> Hints:
    hints, seen = hints_for(program, part, failing), dict[str, int]()
    key = part if failing is None else "syntax" if hints is _UNREADABLE else failing["id"]
    with suppress(OSError, ValueError, TypeError, AttributeError):
        seen = {name: int(n) for name, n in json.loads((folder / _STATE).read_bytes()).items()}
    seen[key] = min(max(asked or seen.get(key, 0) + 1, 1), len(hints))
    with suppress(OSError):  # In a read-only folder, the first hint is still worth giving.
        if asked is None:
            write_atomically(folder / _STATE, json.dumps(seen))
    return Hints(reasons, part, hints[: seen[key]], len(hints))
