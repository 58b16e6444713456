"""Gives hints one at a time, remembering in the student's folder how far they are."""

import json
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import catalogue
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.source.facts import written_code
from autograder.wording.failing_function import failing_function, fitting_help, is_blank
from autograder.wording.plans import Judgement, Plan, plan_of
from autograder.wording.report import Report
from autograder.wording.results import CheckResult
from autograder.wording.reviews import Advice, review_text
from autograder.wording.terminal import Commands, title_of

_STATE = ".cardlab-hints.json"
_UNREADABLE = [
    "Python names the line where it noticed the problem. The cause is often on the line above.",
    "Count the brackets and the quotation marks there. A line that starts a block must end with a "
    "colon. All the lines of one block need the same indentation.",
]
# For a function that its assignment has no help for.
_AT_A_BLANK_FUNCTION = [
    "Read the docstring of {}. Choose one small input, and work out the answer on paper, with no "
    "code. Write down each thing that you do.",
    "Look at your notes for {}. What did you do first, and which values did you need for it? "
    "Write only that step in Python, and then go on to the next.",
]
_AT_A_FAILURE = "Read the docstring again. Then work the failing call out on paper, line by line."
_PUT_IN_ORDER = "Here is a plan for {}, but its steps are mixed up. Put them in order."


class Ladder(NamedTuple):
    """All the hints for one failure, from the gentlest on. A plan belongs to the last."""

    subject: str  # A function, or the part.
    texts: Sequence[str]
    plan: Plan | None = None


class Hints(NamedTuple):
    reasons: list[str]  # Sentences that say what the hints are about.
    part: str = ""
    ladder: Ladder = Ladder("", ())
    seen: int = 0
    lead: Sequence[str] = ()  # A line with a certain fault, and what that is.
    review: Sequence[Advice] | None = None  # In place of hints, if nothing is failing.

    @property
    def shown(self) -> Sequence[str]:
        return self.ladder.texts[: self.seen]


def ladder_for(report: Report, part: str, check: CheckResult) -> Ladder:
    if check["mistake"] == "syntax-error":
        return Ladder(part, _UNREADABLE)
    program = report.inquiry.program
    assignment, code = program.assignment, written_code(program, part)
    place = report.verdict_of(check).place
    line = place[1] if place and place[0] == part else 0
    name = failing_function(program, part, check, report.replay_of(check), line)
    is_a_start = bool(name) and is_blank(program, part, name)
    own = catalogue.check_hints(assignment, check["id"], code) if program.is_started(part) else []
    if found := fitting_help(program, part).get(name):
        example, question = (
            catalogue.filled_in(assignment, text) for text in (found.example, found.question)
        )
        texts = [*own, example] if own and not is_a_start else [example, question]
        return Ladder(name, [*texts, _PUT_IN_ORDER.format(name)], plan_of(assignment, found))
    general = catalogue.hints(assignment, part, code)
    if own or general:
        return Ladder(name or part, own + general[-1:] if own else general)
    if is_a_start:
        return Ladder(name, [text.format(name) for text in _AT_A_BLANK_FUNCTION])
    return Ladder(name or part, [_AT_A_FAILURE])


def next_hints(
    report: Report, part: str, check: CheckResult, folder: Path, asked: int | None
) -> Hints:
    """All that were seen so far, and one more."""
    ladder, seen = ladder_for(report, part, check), dict[str, int]()
    key = f"{part}.{ladder.subject}: {''.join(ladder.texts)[:40]}"
    with suppress(OSError, ValueError, TypeError, AttributeError):
        seen = {name: int(n) for name, n in json.loads((folder / _STATE).read_bytes()).items()}
    seen[key] = min(max(asked or seen.get(key, 0) + 1, 1), len(ladder.texts))
    with suppress(OSError):  # In a read-only folder, the first hint is still worth giving.
        if asked is None:
            write_atomically(folder / _STATE, json.dumps(seen))
    state = "Next to do" if check["status"] == "todo" else "Failing now"
    reason = f"{state}, in {part}: {title_of(check)}"
    return Hints([reason], part, ladder, seen[key], check["where_text"].splitlines())


def hints_text(hints: Hints, how_to_go_on: str, commands: Commands) -> str:
    subject, texts, plan = hints.ladder
    paragraphs = ["\n".join(map(one_line, hints.reasons))]
    if hints.review is not None:
        paragraphs.append(review_text(hints.review))
    if hints.lead:
        paragraphs.append("\n".join(_indented(line) for line in hints.lead))
    for number, hint in enumerate(hints.shown, 1):
        paragraphs.append(f"Hint {number} of {len(texts)} for {subject}:\n{_indented(hint)}")
    if hints.seen < len(texts):
        paragraphs.append(how_to_go_on)
    elif plan:
        letters = "".join(step.letter for step in plan.steps)
        paragraphs.append("\n".join(_indented(s.text, f"{s.letter}. ") for s in plan.steps))
        command = commands.order.format(hints.part, letters)
        paragraphs.append(
            f"To check your order, run this with the letters in that order:\n  {command}"
        )
    elif hints.shown:
        paragraphs.append("That is the last hint.")
    return "\n\n".join(filter(None, paragraphs))


def judgement_text(judgement: Judgement) -> str:
    steps = (_indented(text, f"{n}. ") for n, text in enumerate(judgement.in_order, 1))
    return "\n\n".join(filter(None, [textwrap.fill(judgement.text, 78), "\n".join(steps)]))


def _indented(text: str, label: str = "") -> str:
    margin = " " * (2 + len(label))
    return textwrap.fill(one_line(text), 78, initial_indent=f"  {label}", subsequent_indent=margin)
