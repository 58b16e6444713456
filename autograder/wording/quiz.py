"""A question about a student's own code, in words."""

import textwrap
from string import ascii_lowercase
from typing import NamedTuple

from autograder.checking.quiz import Question
from autograder.common.escaping import for_terminal
from autograder.source.program import Program
from autograder.wording.listings import Listing, constants_in, listing_of
from autograder.wording.tracing import keys_to

NO_QUESTIONS = "There are no questions for {}: no small run of it gives a clear one."
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


class Asked(NamedTuple):
    """It is read in the order of these fields, from `file` to `choices`."""

    file: str
    listing: Listing
    lead: str
    code: str
    notes: list[str]  # What the reader needs to know, and cannot see.
    text: str
    choices: list[str]
    right: int
    why: str
    line: int
    is_of_a_change: bool

    @property
    def letters(self) -> str:
        return ascii_lowercase[: len(self.choices)]

    @property
    def numbered(self) -> str:
        width = len(str(self.listing[-1][0]))
        return "\n".join(f"{n:>{width}} | {line}" if n else "" for n, line in self.listing)

    def feedback(self, chosen: int) -> str:
        if chosen == self.right:
            return f"Right. {self.why}"
        return f"No, the answer is ({self.letters[self.right]}). {self.why}"


def asked(question: Question, program: Program) -> Asked:
    listing = listing_of(program.sources[question.part], question.functions)
    lead, text, why = _sentences(question)
    choices = list(question.choices)
    if question.kind in ("runs", "never-runs"):
        choices = [f"Line {n}: {program.line((question.part, int(n)))}" for n in choices]
    elif question.kind == "which-change":
        choices = [f"Line {each.replace(' | ', ' is now: ', 1)}" for each in choices]
    code = "\n".join([question.code, *choices, *(line for _, line in listing)])
    constants = ", ".join(
        f"{n} is {value!r:.60}" for n, value in constants_in(code, program).items()
    )
    notes = [for_terminal(f"{constants}.") if constants else "", _draws(question)]
    notes += keys_to([*question.choices, text, question.code if question.change else ""], program)
    return Asked(
        program.origin(question.part),
        [(number, for_terminal(line)) for number, line in listing],
        for_terminal(lead),
        question.code,
        list(filter(None, notes)),
        for_terminal(text),
        list(map(for_terminal, choices)),
        question.right,
        for_terminal(why),
        question.line,
        question.change is not None,
    )


def _sentences(question: Question) -> tuple[str, str, str]:
    """What stands above the code that is run, the question, and the reason for its answer."""
    line, details, answer = question.line, question.details, question.choices[question.right]
    lead = "This code is run:"
    match question.kind:
        case "value":
            name, time = details["expression"], _ORDINALS[int(str(details["time"])) - 1]
            when = f" for the {time} time" if details["times"] != 1 else ""
            before = f" Just before that, it was {details['before']}." if details["before"] else ""
            text = f"What is `{name}`, just after line {line} has run{when}?"
            text += (
                " Count over all the calls of its function." if details["is_called_again"] else ""
            )
            return lead, text, f"After that line, `{name}` is {answer}.{before}"
        case "rounds":
            first = details["first"]
            text = f"How many times does line {first} run? That line is in the loop at line {line}."
            return lead, text, f"Line {first} {_runs(answer)}."
        case "runs":
            why = f"Line {line} {_runs(details['times'])}. The other choices never run."
            return lead, "Only one of the lines below runs. Which one?", why
        case "never-runs":
            why = f"Line {line} never runs. Each of the other choices does."
            return lead, "One of the lines below does NOT run. Which one?", why
    assert question.change
    was, now = (_outcome(str(details[key])) for key in ("was", "now"))
    if question.kind == "which-change":
        text = (
            f"With your code, this {was}. Then someone changed one line of your code, and now "
            f"it {now}. Which change was it?"
        )
        return lead, text, f"Of these changes, only the one at line {line} gives that result."
    lead = f"Suppose that line {line} is changed to this:\n    {question.change.text.strip()}"
    lead += "\nEach choice below is run separately, after this code:" if question.code else ""
    text = "For which choice is the result, or the error, not the same as before the change?"
    if any("\n" in choice for choice in question.choices):
        text += " The result of a choice is the value of its last line."
    return lead, text, f"With your code it {was}. With the change it {now}."


def _runs(times: object) -> str:
    words = {"0": "never runs", "1": "runs once", "2": "runs twice"}
    return words.get(str(times), f"runs {times} times")


def _outcome(result: str) -> str:
    return result if result.startswith("raises ") else f"gives {result}"


def _draws(question: Question) -> str:
    if not question.draws:
        return ""
    return f"The random numbers are {', then '.join(question.draws)}."


def question_text(question: Asked, number: int, total: int) -> str:
    def wrapped(text: str) -> str:
        lines = text.split("\n")  # An indented one is code.
        return "\n".join(each if each[:1] == " " else textwrap.fill(each, 78) for each in lines)

    choices = (
        f"  ({letter}) {choice}".replace("\n", "\n      ")
        for letter, choice in zip(question.letters, question.choices, strict=True)
    )
    paragraphs = [
        f"Question {number} of {total}. This is your code, in {question.file}:",
        question.numbered,
        wrapped(question.lead),
        textwrap.indent(question.code, "    "),
        "\n".join(map(wrapped, question.notes)),
        wrapped(question.text),
        "\n".join(choices),
    ]
    return "\n\n".join(filter(None, paragraphs))
